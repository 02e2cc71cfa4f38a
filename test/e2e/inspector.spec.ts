import { AxeBuilder } from '@axe-core/playwright';
import type { FrameLocator, Locator } from '@playwright/test';
import { expect, test, THEMES, type Theme, type Workbench } from '../support/vscode';

async function open(workbench: Workbench, sample: string): Promise<FrameLocator> {
  await workbench.openFile(`samples/${sample}`);
  const inspector = workbench.inspector();
  await expect(inspector.getByRole('article').first()).toBeVisible();
  return inspector;
}

const row = (inspector: FrameLocator, name: RegExp): Locator => inspector.getByRole('article', { name }).first();
const selected = (inspector: FrameLocator): Locator => inspector.locator('[aria-current="true"]');

test('a log opens as a document with its totals, and each call opens as its card', async ({ workbench }) => {
  const inspector = await open(workbench, 'healthy-run.json');
  await expect(inspector.getByRole('heading', { level: 1 })).toHaveText('example/coder-large');
  await expect(inspector.getByRole('list', { name: 'Totals' })).toContainText('Duration 28.8 s');
  await expect(inspector.getByRole('button', { name: 'no problems' })).toBeVisible();
  await expect(row(inspector, /^User/).locator('code').first()).toContainText('npm test');

  const todo = row(inspector, /^TodoWrite 0 of 3/);
  await todo.getByText('TodoWrite').click();
  await expect(todo.getByRole('listitem')).toHaveCount(3);

  const shell = row(inspector, /^Bash npm test -- --run, failed, 3.18 s/);
  await shell.getByText('Bash').click();
  await expect(shell.getByText('Error', { exact: true })).toBeVisible();

  const edit = row(inspector, /^Edit src\/split.ts/);
  await edit.getByText('Edit', { exact: true }).click();
  await expect(edit.locator('.diff-removed').first()).toContainText('Math.round');
});

test('merged reasoning can be taken apart again', async ({ workbench }) => {
  const reasoning = row(await open(workbench, 'healthy-run.json'), /^Reasoning/);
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

test('hovering a call gives its timing', async ({ workbench }) => {
  const inspector = await open(workbench, 'healthy-run.json');
  await row(inspector, /^Grep/).hover();
  const tooltip = inspector.getByRole('tooltip');
  for (const fact of ['38 ms', '4.82 s into the run', 'Round 1', 'Read']) await expect(tooltip).toContainText(fact);
  await expect(tooltip).toBeInViewport({ ratio: 1 });

  await inspector.getByRole('heading', { level: 1 }).hover();
  await expect(tooltip).toBeHidden();
});

test('the keyboard reaches a call, its timing, its card and its source', async ({ workbench }) => {
  const inspector = await open(workbench, 'healthy-run.json');
  const { keyboard } = workbench.page;
  await row(inspector, /^User/).focus();
  await keyboard.press('End');
  await expect(selected(inspector)).toContainText('Fixed.');
  await keyboard.press('Home');
  await expect(selected(inspector)).toHaveAccessibleName('User');
  for (let step = 0; step < 5; step++) await keyboard.press('ArrowDown');

  const read = row(inspector, /^Read/);
  await expect(read).toBeFocused();
  await expect(read).toHaveAccessibleDescription(/12 ms/);
  await keyboard.press('Escape');
  await expect(inspector.getByRole('tooltip')).toBeHidden();

  await keyboard.press('Enter');
  await expect(read).toContainText('people must be at least 1');
  await keyboard.press('s');
  await expect(workbench.page.locator('.editor-instance .view-lines')).toContainText('call_02');
});

test('a finding stands on its event, explains its rule, and leads to the related event', async ({ workbench }) => {
  const inspector = await open(workbench, 'broken-run.json');
  await inspector.getByRole('button', { name: /^\d+ errors?/ }).click();
  const list = inspector.getByRole('region', { name: 'Findings' });

  await list.getByRole('button', { name: /^The run failed/ }).click();
  await expect(selected(inspector)).toHaveAccessibleName('Run failed');
  await expect(selected(inspector)).toBeInViewport();

  await list.getByRole('button', { name: /"call_03" has no result/ }).click();
  await expect(selected(inspector)).toHaveAccessibleName(/^Grep .*no result/);
  const finding = selected(inspector).getByRole('list', { name: 'Findings' });
  await expect(finding).toContainText('unanswered-call');
  await expect(finding.getByText('What to do')).toBeInViewport();

  await finding.getByRole('button', { name: /^The conversation goes on here/ }).click();
  await expect(selected(inspector)).toHaveAccessibleName('Round 2');
});

test('a span export with several traces offers a choice', async ({ workbench }) => {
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
  await workbench.openFile(
    workbench.writeFile('spans.json', JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] })),
  );
  const inspector = workbench.inspector();
  const calls = inspector.getByRole('article', { name: /500 ms$/ });
  await expect(calls).toHaveText([/weigh/, /pack/]);
  await inspector.getByRole('combobox', { name: 'Trace' }).click();
  await inspector.getByRole('option').last().click();
  await expect(calls).toHaveText([/pack/]);
});

test('the selection and open cards survive a reload of the window', async ({ workbench }) => {
  const before = await open(workbench, 'healthy-run.json');
  await row(before, /^Read/).getByText('Read', { exact: true }).click();
  await expect(selected(before)).toContainText('people must be at least 1');
  await workbench.reload();
  await expect(selected(workbench.inspector())).toContainText('people must be at least 1');
});

for (const theme of Object.keys(THEMES) as Theme[]) {
  test(`axe finds nothing serious in the ${theme} theme`, async ({ workbench }) => {
    await workbench.setTheme(theme);
    const inspector = await open(workbench, 'broken-run.json');
    await inspector.getByRole('button', { name: /^\d+ errors?/ }).click();
    await inspector.getByRole('button', { name: /"call_03" has no result/ }).click();
    await expect(selected(inspector)).toContainText('What to do');

    const { violations, passes } = await new AxeBuilder({ page: workbench.page })
      .include(['iframe.webview', '#active-frame', '#root'])
      .analyze();
    expect(passes.map(({ id }) => id)).toContain('color-contrast');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
  });
}
