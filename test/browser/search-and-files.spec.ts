import type { Locator, Page } from '@playwright/test';
import { axeFindings, button, expect, matchOnScreen, selected, test, THEME_NAMES } from '../support/browser';
import { chat, EDITS } from '../support/chat';

const SESSION = 'samples/claude-code-session.jsonl';

const box = (page: Page): Locator => page.getByRole('textbox', { name: 'Search the trace' });
const count = (page: Page): Locator => page.getByRole('search').getByRole('status');

test('search finds text inside a closed sub-agent, and survives a reload', async ({ webview, page }) => {
  const host = await webview.inspect(SESSION);
  await page.getByRole('feed').waitFor();
  host.openSearch();
  await expect(box(page)).toBeFocused();
  await box(page).fill('FUNCTION invoiceTotal(lines');
  await expect(count(page)).toHaveText('1 of 1');
  await expect(selected(page)).toHaveAccessibleName(/^Read .*invoice.ts/);
  await expect.poll(() => matchOnScreen(page)).toBe('function invoiceTotal(lines');

  await button(page, 'Match case').click();
  await expect(count(page)).toHaveText('No results');
  await button(page, 'Regular expression').click();
  await expect(page.getByRole('alert')).toContainText('Unterminated group');
  await box(page).fill('function invoice\\w+\\(lines');
  await expect(count(page)).toHaveText('1 of 1');

  await webview.reload();
  await expect(count(page)).toHaveText('1 of 1');
  await box(page).press('Escape');
  await expect(box(page)).toBeHidden();
});

test('Enter steps into the middle of a long result, and a runaway pattern hangs nothing', async ({ webview, page }) => {
  const filler = (lines: number): string => 'nothing to see on this line\n'.repeat(lines);
  const output = `${filler(700)}needle one\n${filler(6000)}needle two\n${filler(700)}${'a'.repeat(80)}!`;
  const host = await webview.inspect(
    webview.writeFile('long.json', chat([{ tool: 'Bash', input: { command: 'ls' }, output }])),
  );
  await page.getByRole('tab', { name: 'Files' }).click();
  await expect(page.getByText(/records no call that read/)).toBeVisible();
  host.openSearch();
  await box(page).fill('needle');
  await expect(count(page)).toHaveText('1 of 2');
  await expect.poll(() => matchOnScreen(page)).toBe('needle');

  await box(page).press('Enter');
  await expect(page.locator('.passage')).toContainText(/line 6,702 of the result.*needle two/s);
  await expect(page.locator('.passage mark')).toBeInViewport();
  await box(page).press('Enter');
  await expect(count(page)).toHaveText('1 of 2');

  await box(page).press('Alt+r');
  await box(page).fill('(a+)+$');
  await expect(page.getByRole('alert')).toContainText('backtracks');
  await box(page).fill('needle (one|two)');
  await expect(count(page)).toHaveText('1 of 2');
});

test('filters narrow the transcript and say so, and a prompt leads past them', async ({ webview, page }) => {
  await webview.inspect(SESSION);
  const rows = page.getByRole('article');
  await button(page, 'Filter').click();
  await button(page, /^Bash \d/).click();
  await expect(rows).toHaveCount(4);
  await button(page, 'Failures').click();
  await expect(rows).toHaveCount(2);
  await button(page, 'Show all events').click();

  await button(page, /^Tool calls/).click();
  await page.getByRole('combobox', { name: 'Minimum duration' }).click();
  await page.getByRole('option', { name: 'At least 5 s' }).click();
  await expect(rows).toHaveCount(4);
  await button(page, 'Show all events').click();

  await button(page, /^Tool calls/).click();
  await page.getByRole('combobox', { name: 'Agent' }).click();
  await page.getByRole('option', { name: /Find where money is rounded/ }).click();
  await expect(rows).toHaveCount(2);

  await button(page, 'Prompts').click();
  const banner = page.getByRole('status').filter({ hasText: 'Filtered' });
  await expect(banner).toContainText('Filtered to 2 events: Tool calls');
  await button(page, /^1 With a 15% coupon/).press('End');
  await page.keyboard.press('Enter');
  await expect(selected(page)).toContainText('Write a commit message');
  await expect(selected(page)).toBeInViewport();
  await expect(banner).toBeHidden();
});

test('a failed edit has changed nothing, and leads to its call', async ({ webview, page }) => {
  await webview.inspect(webview.writeFile('edits.json', EDITS));
  await page.getByRole('tab', { name: 'Files' }).click();
  const calls = page.locator('.file-call');
  await expect(calls).toHaveText([/earlier content unknown/, /failed; changed nothing$/, /edited\+1 −1/]);
  await calls.nth(1).getByRole('button', { name: /Edit/ }).click();
  await expect(selected(page)).toHaveAccessibleName(/^Edit .*failed/);
});

test('axe finds nothing serious in search, filters, prompts and files, in any theme', async ({ webview, page }) => {
  await webview.inspect(SESSION);
  const check = async (): Promise<void> => expect(await axeFindings(page, { isSeriousOnly: true })).toEqual([]);

  await button(page, 'Search').click();
  await box(page).fill('npm');
  await button(page, 'Prompts').click();
  await expect(button(page, /^1 With a 15% coupon/)).toBeVisible();
  await check();
  await button(page, 'Filter').click();
  await button(page, 'Failures').click();
  for (const theme of THEME_NAMES) {
    await webview.setTheme(theme);
    await page.getByRole('tab', { name: 'Transcript' }).click();
    await expect(count(page)).toContainText('in filter');
    await check();
    await page.getByRole('tab', { name: 'Files' }).click();
    await expect(button(page, 'Open diff').first()).toBeVisible();
    await check();
  }
});
