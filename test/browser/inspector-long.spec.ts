import type { Locator, Page } from '@playwright/test';
import { PROMPT, steps } from '../support/counting-log';
import { expect, test } from '../support/browser';

const call = (page: Page, step: number): Locator =>
  page.getByRole('article', { name: new RegExp(`^Bash echo ${step},`) });

test('any row of a long trace can be reached, with a bounded page', async ({ webview, page }) => {
  await webview.inspect(webview.writeFile('long.jsonl', PROMPT + steps(0, 30_000, 21_000)));
  await page.getByRole('button', { name: /^1 error/ }).click();
  await page.getByRole('button', { name: /"c21000" has no result/ }).click();
  await expect(call(page, 21_000)).toBeInViewport();
  await expect(call(page, 21_000)).toBeFocused();
  expect(await page.getByRole('article').count()).toBeLessThan(150);
  expect(await page.getByRole('feed').evaluate((list) => list.scrollHeight)).toBeLessThan(1_000_000);

  await page.keyboard.press('End');
  await expect(call(page, 29_999)).toBeInViewport();
  await expect(page.getByText(/^Row 59,9\d\d of/)).toBeVisible();
  await page.getByRole('slider', { name: 'Position in the transcript' }).fill('0');
  await expect(call(page, 0)).toBeInViewport();
});

test('a growing run keeps the reader in place, and follows only from the end', async ({ webview, page }) => {
  const file = webview.writeFile('growing.jsonl', PROMPT + steps(0, 100));
  await webview.inspect(file);
  await call(page, 2).getByText('Bash').click();

  webview.appendFile(file, steps(100, 103));
  const newEvents = page.getByRole('button', { name: /\d+ new events/ });
  await expect(newEvents).toBeVisible();
  await expect(call(page, 2).getByText('said 2')).toBeInViewport();
  await expect(call(page, 2)).toHaveAttribute('aria-current', 'true');

  await newEvents.click();
  await expect(call(page, 102)).toBeInViewport();
  await expect(newEvents).toBeHidden();
  webview.appendFile(file, steps(103, 140));
  await expect(call(page, 139)).toBeInViewport();
  await expect(newEvents).toBeHidden();
});

test('lines added above leave the screen, the open card and the focus where they were', async ({ webview, page }) => {
  await webview.inspect(webview.writeFile('edited.jsonl', PROMPT + steps(10, 200)));
  await call(page, 10).hover();
  await page.mouse.wheel(0, 3000);
  const picked = page.getByRole('article', { name: /^Bash echo 5\d,/ }).first();
  await picked.getByText('Bash').click();
  const step = Number(/\d+/.exec((await picked.getAttribute('aria-label'))!)![0]);
  await expect(call(page, step).getByText(`said ${step}`)).toBeVisible();
  const { y } = (await call(page, step).boundingBox())!;
  const place = Number(await call(page, step).getAttribute('aria-posinset'));

  webview.writeFile('edited.jsonl', PROMPT + steps(7, 200));
  await expect(call(page, step)).toHaveAttribute('aria-posinset', String(place + 6));
  await expect(call(page, step)).toHaveAttribute('aria-current', 'true');
  await expect(call(page, step)).toBeFocused();
  await expect(call(page, step).getByText(`said ${step}`)).toBeVisible();
  await expect.poll(async () => (await call(page, step).boundingBox())?.y).toBeCloseTo(y, -1);
});
