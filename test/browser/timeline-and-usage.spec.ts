import type { Locator, Page } from '@playwright/test';
import { assistant, log, text, user } from '../support/claude-records';
import { timedSteps } from '../support/timed-log';
import { axeFindings, expect, selected, tab, test, THEME_NAMES, type Webview } from '../support/browser';

const SESSION = 'samples/claude-code-session.jsonl';

const option = (within: Page | Locator, name: RegExp): Locator => within.getByRole('option', { name }).first();

async function open(webview: Webview, file: string, name: string): Promise<void> {
  await webview.inspect(file);
  await tab(webview.page, name).click();
}

test('the timeline says where the time went, and a bar leads to its event', async ({ webview, page }) => {
  await open(webview, SESSION, 'Timeline');
  await expect(page.getByRole('list', { name: 'Where the time went' })).toContainText(
    /Model 36%.*Tools 12%.*Compaction 5\.4%.*Waiting for the person 47%/,
  );
  await expect(page.locator('[data-track="agents"] [data-kind="round"]')).toHaveCount(3);

  const failed = page.locator('[data-track="tools"] .fill-failed').first();
  await failed.hover();
  await expect(page.getByRole('tooltip')).toContainText('34.6 s into the run');
  await failed.click();
  await expect(selected(page)).toHaveAccessibleName('Bash npm test, failed, 6.42 s');
  await expect(selected(page)).toBeInViewport();

  await failed.dblclick();
  await expect(page.getByRole('article', { name: /^Bash npm test, failed/ })).toBeFocused();
});

test('the keyboard selects, zooms and opens', async ({ webview, page }) => {
  await open(webview, 'samples/healthy-run.json', 'Timeline');
  const { keyboard } = page;
  await expect(option(page, /^Round 5/)).toBeAttached();
  await page.getByRole('listbox').focus();
  await keyboard.press('Home');
  for (let step = 0; step < 4; step++) await keyboard.press('ArrowDown');
  await expect(page.getByRole('tooltip')).toContainText('38 ms');

  await keyboard.press('z');
  await expect(option(page, /^Round 5/)).toBeHidden();
  await expect(page.locator('[data-track="tools"]')).toContainText(/Read.*Grep/);
  await keyboard.press('0');
  await expect(option(page, /^Round 5/)).toBeAttached();
  await keyboard.press('Enter');
  await expect(page.getByRole('article', { name: /^Grep/ })).toBeFocused();
});

test('a trace without a clock gets no invented times', async ({ webview, page }) => {
  await open(webview, 'samples/formats/evidence.json', 'Timeline');
  await expect(page.getByText('does not record when each event started')).toBeVisible();
  await expect(page.locator('.span-bar')).toHaveCount(3);

  await open(webview, 'samples/formats/anthropic.request.json', 'Timeline');
  await expect(page.getByText('there is no timeline to draw')).toBeVisible();
  await tab(page, 'Usage').click();
  await expect(page.getByText('records no token counts or cost')).toBeVisible();
});

test('a long timeline stays small, and keeps its zoom through growth and a reload', async ({ webview, page }) => {
  const file = webview.writeFile('timed.jsonl', timedSteps(0, 20_000));
  await open(webview, file, 'Timeline');
  await expect(page.getByRole('option').first()).toHaveAttribute('aria-setsize', '40001');
  expect(await page.locator('.timeline *').count()).toBeLessThan(3000);

  await page.getByRole('listbox').press('End');
  await expect(selected(page)).toHaveAccessibleName(/^Bash echo 19999,/);
  await page.getByRole('button', { name: 'Zoom to the selection' }).click();
  await expect(page.getByRole('option')).toHaveCount(2);

  webview.appendFile(file, timedSteps(20_000, 20_100));
  await expect(page.getByRole('list', { name: 'Totals' })).toContainText('20,100');
  await expect(selected(page)).toHaveAccessibleName(/^Bash echo 19999,/);
  await webview.reload();
  // The window ends where the first new round starts.
  await expect(page.getByRole('option')).toHaveCount(3);
  await expect(selected(page)).toHaveAccessibleName(/^Bash echo 19999,/);
});

test('usage leads to its rounds and calls', async ({ webview, page }) => {
  await open(webview, 'samples/healthy-run.json', 'Usage');
  const cost = page.getByRole('listbox', { name: 'Cost by round' });
  await option(cost, /^Round 1,/).hover();
  await expect(page.getByRole('tooltip')).toContainText(/212 tokens.*\$0\.0087/);
  await option(cost, /^Round 1,/).click();
  await page.keyboard.press('ArrowRight');
  await tab(page, 'Timeline').click();
  await expect(selected(page)).toHaveAccessibleName(/^Round 2/);

  await tab(page, 'Usage').click();
  const tools = page.getByRole('table', { name: 'By tool' });
  const first = tools.getByRole('row').nth(1);
  await expect(first.getByRole('cell')).toHaveText(['2', '1', '8.6 s', '4.3 s', '5.42 s', /^\d+ B$/]);
  await tools.getByRole('button', { name: 'Total time' }).click();
  await expect(first).toContainText('TodoWrite');
  await tools.getByRole('button', { name: '5.42 s' }).click();
  await expect(selected(page)).toHaveAccessibleName(/^Bash npm test -- --run && npx tsc/);
});

test('cost is estimated at list prices, until the user sets their own', async ({ webview, page }) => {
  const host = await webview.inspect(SESSION);
  await tab(page, 'Usage').click();
  const note = page.getByRole('note', { name: 'About the cost' });
  await expect(note).toContainText(
    /≈\$.* Estimated at the list prices of Anthropic on .* A subscription pays differently/,
  );
  await expect(page.getByRole('heading', { name: 'Estimated cost' })).toBeVisible();

  host.setPrices({ 'claude-sonnet-*': { input: 1, output: 10 }, other: { input: 1 } });
  await expect(note).toContainText('Estimated at your prices in agentTrace.prices, and the list prices of Anthropic');
  await expect(note).toContainText('The price of "other" in agentTrace.prices is ignored');
  await expect(page.getByRole('row', { name: /^Main agent/ })).toContainText('≈$');

  await page.getByRole('combobox', { name: 'Whose rounds to chart' }).click();
  await option(page, /Find where money is rounded/).click();
  await expect(page.getByRole('listbox', { name: 'Context by round' }).getByRole('option')).toHaveCount(3);
});

test('axe finds nothing in either tab, in any theme', async ({ webview, page }) => {
  await open(webview, SESSION, 'Timeline');
  for (const theme of THEME_NAMES) {
    await webview.setTheme(theme);
    for (const name of ['Timeline', 'Usage']) {
      await tab(page, name).click();
      await option(page, /^Round 2/).click();
      const found = await axeFindings(page, { within: '[role="tabpanel"]', witness: 'aria-required-children' });
      expect(found, `${name} in ${theme}`).toEqual([]);
    }
  }
});

for (const [compactions, lines] of [
  [3, 3],
  [150, 0],
] as const) {
  test(`a chart of ${compactions} compactions marks each, and draws ${lines} lines`, async ({ webview, page }) => {
    const turns = Array.from({ length: compactions }, (_, turn) => [
      { type: 'system', subtype: 'compact_boundary' },
      assistant(`m${turn}`, text('Done.')),
    ]);
    await open(webview, webview.writeFile('compacted.jsonl', log([user('Go.'), ...turns.flat()])), 'Usage');
    await expect(page.locator('.chart-first .chart-marks > *')).toHaveCount(compactions);
    await expect(page.locator('.chart-first [data-compacted]')).toHaveCount(lines);
  });
}
