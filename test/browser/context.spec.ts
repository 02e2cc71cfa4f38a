import type { Locator, Page } from '@playwright/test';
import { axeFindings, button, expect, selected, tab, test, THEME_NAMES, type Webview } from '../support/browser';
import { requestLog } from '../support/request-log';

const SESSION = 'samples/claude-code-session.jsonl';

const frame = (page: Page, name: RegExp): Locator => page.getByRole('treeitem', { name }).first();

async function open(webview: Webview, file: string): ReturnType<Webview['inspect']> {
  const host = await webview.inspect(file);
  await tab(webview.page, 'Context').click();
  return host;
}

test('the flame graph zooms, keeps its zoom and measure, and leads to an event', async ({ webview, page }) => {
  await open(webview, SESSION);
  await expect(page.getByRole('tabpanel')).toContainText('its split among events is an estimate');
  await expect(frame(page, /^Starting context/)).toContainText('%');
  await button(page, 'Dollars').click();
  await expect(frame(page, /^Starting context/)).toContainText('≈$');
  await frame(page, /^Tool results/).click();
  await expect(frame(page, /^Starting context/)).toBeHidden();

  await webview.reload();
  await expect(frame(page, /^Tool results/)).toContainText('≈$');
  await expect(frame(page, /^Starting context/)).toBeHidden();
  await frame(page, /^Read .*carried for/).dblclick();
  await expect(selected(page)).toHaveAccessibleName(/^Read/);
});

test('the keyboard walks the flame graph', async ({ webview, page }) => {
  await open(webview, SESSION);
  await page.getByRole('tree').focus();
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(frame(page, /^Tool results/)).toBeHidden();
  await page.keyboard.press('Backspace');
  await expect(frame(page, /^Tool results/)).toBeVisible();
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('tooltip')).toContainText('carried for');
  await page.keyboard.press('Enter');
  await expect(selected(page)).toHaveAccessibleName(/^Round \d/);
});

test('the window and the table lead to events, and a sub-agent has its own profile', async ({ webview, page }) => {
  await open(webview, SESSION);
  const rounds = page.getByRole('listbox', { name: 'Context window by round' }).getByRole('option');
  await rounds.nth(1).dblclick();
  await expect(selected(page)).toHaveAccessibleName(/^Round 2/);
  await tab(page, 'Context').click();
  await page.getByRole('table', { name: 'Largest additions' }).getByRole('button', { name: /^Bash/ }).first().click();
  await expect(selected(page)).toHaveAccessibleName(/^Bash/);

  await tab(page, 'Context').click();
  await page.getByRole('combobox', { name: 'Whose context to profile' }).click();
  await page.getByRole('option', { name: /Find where money is rounded/ }).click();
  await expect(rounds).toHaveCount(3);
});

test('a cache miss asks for the diff of its requests, and Usage marks it too', async ({ webview, page }) => {
  const host = await open(webview, webview.writeFile('proxy.jsonl', requestLog()));
  await expect(page.getByRole('table', { name: 'Cache misses' })).toContainText(
    /Round 3: the request changed at system.*30,100≈\$0\.10/,
  );
  await button(page, 'Compare the requests').click();
  await expect.poll(() => host.actions).toMatchObject([{ name: 'compareRequests' }]);
  await tab(page, 'Usage').click();
  await expect(
    page.getByRole('listbox', { name: 'Context by round' }).getByRole('option', { name: /Cache miss/ }),
  ).toHaveAccessibleName(/^Round 3/);
});

test('a trace without the facts says so', async ({ webview, page }) => {
  await open(
    webview,
    webview.writeFile(
      'chat.json',
      JSON.stringify([
        { role: 'user', content: 'Hi' },
        { role: 'assistant', content: 'Hello' },
      ]),
    ),
  );
  await expect(page.getByRole('tabpanel')).toContainText('records no input tokens');
});

test('it fits 400 px, and axe finds nothing in any theme', async ({ webview, page }) => {
  await page.setViewportSize({ width: 400, height: 1100 });
  await open(webview, SESSION);
  await frame(page, /^Starting context/).hover();
  const table = page.getByRole('table', { name: 'Largest additions' });
  expect(await table.evaluate((element) => element.getBoundingClientRect().right)).toBeLessThanOrEqual(400);
  for (const theme of THEME_NAMES) {
    await webview.setTheme(theme);
    expect(await axeFindings(page, { within: '[role="tabpanel"]' }), theme).toEqual([]);
  }
});
