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
