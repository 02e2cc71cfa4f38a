import type { Locator, Page } from '@playwright/test';
import { axeFindings, button, expect, row, selected, tab, test, THEME_NAMES } from '../support/browser';
import { PROMPT, steps } from '../support/counting-log';

const glance = (page: Page): Locator => page.getByRole('region', { name: 'At a glance' });
const ruler = (page: Page): Locator => page.getByRole('toolbar', { name: 'Ruler' });
const mark = (page: Page, name: RegExp): Locator => ruler(page).getByRole('button', { name });

/** The steps, of which one pushes by force and one fails. */
function eventfulSteps(from: number, to: number): string {
  return steps(from, to)
    .replace('"echo 40"', '"git push --force origin main"')
    .replace('"content":"said 70"', '"content":"said 70","is_error":true');
}

test('a long run says what happened, leads to it, and stays folded over a reload', async ({ webview, page }) => {
  await webview.inspect(webview.writeFile('long.jsonl', PROMPT + eventfulSteps(0, 100)));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Count.');
  await glance(page)
    .getByRole('button', { name: /^Last action Bash: echo 99/ })
    .click();
  await expect(row(page, /^Bash echo 99,/)).toBeInViewport();
  await glance(page)
    .getByRole('button', { name: /git push --force/ })
    .click();
  await expect(selected(page)).toHaveAccessibleName(/^Bash git push/);
  await expect(selected(page)).toBeInViewport();

  for (const theme of THEME_NAMES) {
    await webview.setTheme(theme);
    expect(await axeFindings(page, { within: '.glance' })).toEqual([]);
  }
  expect(await axeFindings(page, { within: '.row-ruler', witness: 'button-name' })).toEqual([]);

  await button(page, 'At a glance').click();
  await webview.reload();
  await expect(glance(page)).toContainText('git push --force');
  await expect(button(page, 'At a glance')).toHaveAttribute('aria-expanded', 'false');
  await expect(glance(page)).not.toContainText('Request');
});

test('a run that failed leads with its error, and so to its repair', async ({ webview, page }) => {
  await webview.inspect('samples/stuck-session.jsonl');
  await glance(page)
    .getByRole('button', { name: /has no result/ })
    .click();
  await expect(selected(page).getByRole('button', { name: 'Repair Trace…' })).toBeVisible();
  await expect(selected(page)).toContainText('Usual cause');
});

test('a call that was jumped to has its hover, with what it added to the context', async ({ webview, page }) => {
  await webview.inspect('samples/eventful-session.jsonl');
  await glance(page)
    .getByRole('button', { name: /counts as ok/ })
    .click();
  await expect(selected(page)).toBeFocused();
  await selected(page).getByText('Bash', { exact: true }).hover();
  await expect(page.getByRole('tooltip')).toContainText(/added ≈\d+ tokens, carried for 18 rounds/);
});

test('a short run takes one line, which leads to its files', async ({ webview, page }) => {
  await webview.inspect('samples/healthy-run.json');
  const changed = glance(page).getByRole('button', { name: /^Changed \d+ files?/ });
  await expect(changed).toBeVisible();
  expect((await glance(page).boundingBox())?.height).toBeLessThan(32);
  await expect(row(page, /^Reasoning/)).toBeInViewport();
  await changed.click();
  await expect(tab(page, 'Files')).toHaveAttribute('aria-selected', 'true');
});

for (const [length, calls] of [
  ['short', 5],
  ['long', 30],
] as const) {
  test(`what a ${length} run gains is told without moving the transcript`, async ({ webview, page }) => {
    await page.setViewportSize({ width: 400, height: 600 });
    const file = webview.writeFile('growing.jsonl', PROMPT + steps(0, calls));
    await webview.inspect(file);
    await expect(glance(page)).toContainText(`echo ${calls - 1}`);
    const before = await glance(page).boundingBox();
    webview.appendFile(file, eventfulSteps(calls, 50));
    await expect(glance(page)).toContainText('git push --force');
    expect(await glance(page).boundingBox()).toEqual(before);
  });
}

test('the ruler leads to failures, highlights and matches, and follows the filter', async ({ webview, page }) => {
  await webview.inspect(webview.writeFile('long.jsonl', PROMPT + eventfulSteps(0, 100)));
  await mark(page, /Failure/).click();
  await expect(row(page, /^Bash echo 70,/)).toBeInViewport();
  await mark(page, /Prompt/).focus();
  await page.keyboard.press('ArrowDown');
  await expect(mark(page, /git push --force/)).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(row(page, /^Bash git push/)).toBeFocused();

  await ruler(page).click({ position: { x: 25, y: (await ruler(page).boundingBox())!.height * 0.2 } });
  await expect(row(page, /^Bash echo 21,/)).toBeInViewport();

  await button(page, 'Search').click();
  await page.keyboard.type('said 9');
  await mark(page, /^Row 21: Match/).click();
  await expect(row(page, /^Bash echo 9,/).getByText('said 9')).toBeInViewport();
  await expect(page.getByText('1 of 11')).toBeVisible();
  await button(page, /^Close/).click();
  await expect(mark(page, /Match/)).toHaveCount(0);

  await button(page, 'Filter').click();
  await page.getByRole('region', { name: 'Filter' }).getByText('Tool calls').click();
  await expect(mark(page, /^Row 71: Failure/)).toBeVisible();
  await expect(mark(page, /Prompt/)).toHaveCount(0);
});

test('the totals keep to one row, with one remark for what is not recorded', async ({ webview, page }) => {
  const totals = page.getByRole('list', { name: 'Totals' });
  await webview.inspect(webview.writeFile('bare.jsonl', PROMPT + steps(0, 2)));
  await expect(totals.getByRole('listitem')).toHaveText([
    'Rounds 2',
    'Calls 2',
    'Not recorded duration, model time, tool time, tokens, cost',
  ]);

  await webview.inspect('samples/healthy-run.json');
  await page.setViewportSize({ width: 400, height: 600 });
  await expect(totals.getByRole('listitem').filter({ hasText: /^Cost \$/ })).toBeInViewport({ ratio: 1 });
  await expect(totals.getByText('Model time')).toBeHidden();
  await totals.getByRole('img', { name: 'All totals' }).hover();
  await expect(page.getByRole('tooltip')).toContainText('Model time');
});

test("the timeline takes a wide editor's whole width", async ({ webview, page }) => {
  await page.setViewportSize({ width: 1800, height: 700 });
  await webview.inspect('samples/healthy-run.json');
  await tab(page, 'Timeline').click();
  await expect(page.getByText('Failed or flagged')).toBeVisible();
  expect((await page.locator('.lane').first().boundingBox())?.width).toBeGreaterThan(1300);
});
