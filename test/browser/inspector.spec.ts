import { axeFindings, button, expect, row, selected, test, THEME_NAMES } from '../support/browser';
import { PROMPT, steps } from '../support/counting-log';
import { walkToRead } from '../support/keyboard';

test('a log opens as a document with its totals, and each call opens as its card', async ({ webview, page }) => {
  await webview.inspect('samples/healthy-run.json');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/npm test/);
  await expect(page.getByRole('banner')).toContainText('example/coder-large');
  await expect(page.getByRole('list', { name: 'Totals' })).toContainText('Duration 28.8 s');
  await expect(page.getByRole('button', { name: 'no problems' })).toBeVisible();
  await expect(row(page, /^User/).locator('code').first()).toContainText('npm test');

  const todo = row(page, /^TodoWrite 0 of 3/);
  await todo.getByText('TodoWrite').click();
  await expect(todo.getByRole('listitem')).toHaveCount(3);

  const shell = row(page, /^Bash npm test -- --run, failed, 3.18 s/);
  await shell.getByText('Bash').click();
  await expect(shell.getByText('Error', { exact: true })).toBeVisible();

  const edit = row(page, /^Edit src\/split.ts/);
  await edit.getByText('Edit', { exact: true }).click();
  await expect(edit.locator('.diff-removed').first()).toContainText('Math.round');
});

test('merged reasoning can be taken apart again', async ({ webview, page }) => {
  await webview.inspect('samples/healthy-run.json');
  const reasoning = row(page, /^Reasoning/);
  const prose = reasoning.getByText('A lost cent points at rounding');
  const merged = await prose.textContent();

  await reasoning.getByRole('button', { name: '34 fragments merged' }).click();
  const fragments = reasoning.getByRole('list', { name: 'Fragments' }).getByRole('listitem');
  await expect(fragments).toHaveCount(34);
  expect((await fragments.allTextContents()).join('')).toBe(merged);

  await reasoning.getByRole('button', { name: '34 fragments merged' }).click();
  await expect(fragments).toHaveCount(0);
  await expect(prose).toBeVisible();
});

test('hovering a call gives its timing', async ({ webview, page }) => {
  await webview.inspect('samples/healthy-run.json');
  await row(page, /^Grep/).hover();
  const tooltip = page.getByRole('tooltip');
  for (const fact of ['38 ms', '4.82 s into the run', 'Round 1', 'Read']) await expect(tooltip).toContainText(fact);
  await expect(tooltip).toBeInViewport({ ratio: 1 });

  await page.getByRole('heading', { level: 1 }).hover();
  await expect(tooltip).toBeHidden();
});

test('Tab passes the header once, and arrows go on through the rows', async ({ webview, page }) => {
  await webview.inspect('samples/broken-run.json');
  await row(page, /^User/).waitFor();
  await walkToRead(page.keyboard, page);
  await expect(page.getByRole('tooltip')).toContainText(/12 ms.*Round 1/s);
});

test('the keyboard reaches a call, its timing, its card and its source', async ({ webview, page }) => {
  const host = await webview.inspect('samples/healthy-run.json');
  const { keyboard } = page;
  // While the file is still being read, End leads to the last row so far.
  await expect(page.getByRole('article').last()).toContainText('Fixed.');
  await row(page, /^User/).focus();
  await keyboard.press('End');
  await expect(selected(page)).toContainText('Fixed.');
  await keyboard.press('Home');
  await expect(selected(page)).toHaveAccessibleName('User');
  for (let step = 0; step < 5; step++) await keyboard.press('ArrowDown');

  const read = row(page, /^Read/);
  await expect(read).toBeFocused();
  await expect(read).toHaveAccessibleDescription(/12 ms/);
  await keyboard.press('Escape');
  await expect(page.getByRole('tooltip')).toBeHidden();

  await keyboard.press('Enter');
  await expect(read).toContainText('people must be at least 1');
  await keyboard.press('s');
  await expect.poll(() => host.actions).toHaveLength(1);
  expect(host.actions).toEqual([{ name: 'showSource', id: host.selections.at(-1) }]);
});

test('a finding stands on its event, explains its rule, and leads to the related event', async ({ webview, page }) => {
  await webview.inspect('samples/broken-run.json');
  await page.getByRole('button', { name: /^\d+ errors?/ }).click();
  const list = page.getByRole('region', { name: 'Findings' });

  await list.getByRole('button', { name: /"call_03" has no result/ }).click();
  await expect(selected(page)).toHaveAccessibleName(/^Grep .*no result/);
  const finding = selected(page).getByRole('list', { name: 'Findings' });
  await expect(finding).toContainText('unanswered-call');
  await expect(finding.getByText('What to do')).toBeInViewport();

  await finding.getByRole('button', { name: /^The conversation goes on here/ }).click();
  await expect(selected(page)).toHaveAccessibleName('Round 2');
});

test('a span export with several traces offers a choice', async ({ webview, page }) => {
  const spans = ['weigh', 'pack'].map((tool, index) => ({
    traceId: String(index + 1).repeat(32),
    spanId: String(index + 1).repeat(16),
    name: `execute_tool ${tool}`,
    startTimeUnixNano: `177000000${index}000000000`,
    endTimeUnixNano: `177000000${index}500000000`,
    attributes: [
      { key: 'gen_ai.operation.name', value: { stringValue: 'execute_tool' } },
      { key: 'gen_ai.tool.name', value: { stringValue: tool } },
    ],
  }));
  await webview.inspect(
    webview.writeFile('spans.json', JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] })),
  );
  const calls = page.getByRole('article', { name: /500 ms$/ });
  await expect(calls).toHaveText([/weigh/, /pack/]);
  await page.getByRole('button', { name: 'Trace: All 2 traces' }).click();
  await page.getByRole('dialog').getByRole('button', { name: /pack/ }).click();
  await expect(calls).toHaveText([/pack/]);
});

test('the selection and open cards survive a reload', async ({ webview, page }) => {
  await webview.inspect('samples/healthy-run.json');
  await row(page, /^Read/).getByText('Read', { exact: true }).click();
  await expect(selected(page)).toContainText('people must be at least 1');
  await webview.reload();
  await expect(selected(page)).toContainText('people must be at least 1');
});

for (const theme of THEME_NAMES) {
  test(`axe finds nothing serious in the ${theme} theme`, async ({ webview, page }) => {
    await webview.setTheme(theme);
    await webview.inspect('samples/broken-run.json');
    await page.getByRole('button', { name: /^\d+ errors?/ }).click();
    await page
      .getByRole('region', { name: 'Findings' })
      .getByRole('button', { name: /"call_03" has no result/ })
      .click();
    await expect(selected(page)).toContainText('What to do');

    expect(await axeFindings(page, { isSeriousOnly: true })).toEqual([]);
  });
}

test('the invariants are marked as held only if all of them were evaluated', async ({ webview, page }) => {
  const file = webview.writeFile('counted.jsonl', PROMPT + steps(0, 2));
  const held = { max_model_requests: 30 };
  webview.writeFile('.agent-trace.json', JSON.stringify({ invariants: [held, { max_cost_usd: 1 }] }));
  await webview.inspect(file);
  await expect(button(page, '2 invariants').locator('.codicon-circle-large')).toBeVisible();
  webview.writeFile('.agent-trace.json', JSON.stringify({ invariants: [held] }));
  await webview.inspect(file);
  await expect(button(page, '1 invariant').locator('.codicon-pass')).toBeVisible();
});
