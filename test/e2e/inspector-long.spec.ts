import { appendFileSync } from 'node:fs';
import type { FrameLocator, Locator } from '@playwright/test';
import { PROMPT, steps } from '../support/counting-log';
import { expect, test } from '../support/vscode';

const call = (inspector: FrameLocator, step: number): Locator =>
  inspector.getByRole('article', { name: new RegExp(`^Bash echo ${step},`) });

test('any row of a long trace can be reached, with a bounded page', async ({ workbench }) => {
  await workbench.openFile(workbench.writeFile('long.jsonl', PROMPT + steps(0, 30_000, 21_000)));
  const inspector = workbench.inspector();
  await inspector.getByRole('button', { name: /^1 error/ }).click();
  await inspector.getByRole('button', { name: /"c21000" has no result/ }).click();
  await expect(call(inspector, 21_000)).toBeInViewport();
  await expect(call(inspector, 21_000)).toBeFocused();
  expect(await inspector.getByRole('article').count()).toBeLessThan(150);
  expect(await inspector.getByRole('feed').evaluate((list) => list.scrollHeight)).toBeLessThan(1_000_000);

  await workbench.page.keyboard.press('End');
  await expect(call(inspector, 29_999)).toBeInViewport();
  await inspector.getByRole('slider', { name: 'Position in the transcript' }).fill('0');
  await expect(call(inspector, 0)).toBeInViewport();
});

test('a growing run keeps the reader in place, and follows only from the end', async ({ workbench }) => {
  const file = workbench.writeFile('growing.jsonl', PROMPT + steps(0, 100));
  await workbench.openFile(file);
  const inspector = workbench.inspector();
  await call(inspector, 2).getByText('Bash').click();

  appendFileSync(file, steps(100, 103));
  const newEvents = inspector.getByRole('button', { name: /\d+ new events/ });
  await expect(newEvents).toBeVisible();
  await expect(call(inspector, 2).getByText('said 2')).toBeInViewport();
  await expect(call(inspector, 2)).toHaveAttribute('aria-current', 'true');

  await newEvents.click();
  await expect(call(inspector, 102)).toBeInViewport();
  await expect(newEvents).toBeHidden();
  appendFileSync(file, steps(103, 140));
  await expect(call(inspector, 139)).toBeInViewport();
  await expect(newEvents).toBeHidden();
});
