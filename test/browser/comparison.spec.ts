import { axeFindings, expect, test, THEME_NAMES } from '../support/browser';
import { shellLog } from '../support/chat';

test('two samples are compared, a row leads to its call in either run, and they swap', async ({ webview, page }) => {
  const host = await webview.compare('samples/healthy-run.json', 'samples/broken-run.json');
  await expect(page.getByRole('row', { name: /^Duration/ })).toHaveText(/28.8 s\s*26.2 s\s*−2.67 s/);
  await expect(page.getByText('First divergence at call 3: Grep differs in outcome.')).toBeVisible();

  await page.getByRole('button', { name: 'Show it' }).click();
  await expect(page.getByRole('group', { name: 'Outcome' })).toHaveText(/succeeded.*no result/);
  await expect(page.getByRole('group', { name: 'Result' })).toContainText('src/checkout.ts:42');

  for (const key of ['Tab', 'Tab', 'ArrowDown']) await page.keyboard.press(key);
  await expect(page.getByRole('button', { name: /^Show call 4 of run B/ })).toBeFocused();
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^Show call 5 of run A/ }).click();
  await expect
    .poll(() => host.actions)
    .toEqual([
      { name: 'reveal', side: 'b', row: 3 },
      { name: 'reveal', side: 'a', row: 4 },
    ]);

  await page.getByRole('button', { name: 'Swap A and B' }).click();
  await expect(page.getByRole('row', { name: /^Duration/ })).toContainText('+2.67 s');
});

test('long runs come in pages, and their text stays text', async ({ webview, page }) => {
  const commands = Array.from({ length: 10_000 }, (_, index) => `step ${index}`);
  const hostile = `<img src=x onerror="document.title='run'">${'\nmore'.repeat(200)}\nlast line`;
  const host = await webview.compare(
    webview.writeFile('long-a.jsonl', shellLog('Long A', '/srv', commands)),
    webview.writeFile('long-b.jsonl', shellLog('Long B', '/srv', commands.with(7350, hostile))),
  );
  await expect(page.getByRole('row', { name: /^Cost not/ })).toHaveText(/^Cost\s*not recorded\s*not recorded\s*$/);
  await expect(page.getByText('1–100 of 10,000')).toBeVisible();

  await page.getByRole('button', { name: 'Show it' }).click();
  await expect(page.getByText('7,301–7,400 of 10,000')).toBeVisible();
  await expect(page.getByRole('group', { name: 'command' })).toContainText('<img src=x');
  await expect(page.locator('img')).toHaveCount(0);

  await page.getByRole('button', { name: 'Show differences only' }).click();
  await expect(page.getByRole('list', { name: 'Aligned calls' }).getByRole('listitem')).toHaveCount(1);
  await page.getByRole('button', { name: 'Open in diff editor' }).click();
  await expect.poll(() => host.actions).toEqual([{ name: 'openDiff', row: 7350, part: 'arguments', label: 'command' }]);
});

test('a side that is no trace is named', async ({ webview, page }) => {
  await webview.compare('samples/healthy-run.json', webview.writeFile('is-no-run.json', '{"name": "settings"}'));
  await expect(page.getByRole('status')).toContainText('Run B (is-no-run.json): This file is not an agent trace');
});

test('axe finds nothing in a comparison of two formats, in any theme', async ({ webview, page }) => {
  await webview.compare('samples/healthy-run.json', 'samples/claude-code-session.jsonl');
  await page
    .getByRole('button', { name: /^arguments/ })
    .first()
    .click();
  await expect(page.getByRole('group').first()).toBeVisible();
  for (const theme of THEME_NAMES) {
    await webview.setTheme(theme);
    expect(await axeFindings(page), theme).toEqual([]);
  }
});
