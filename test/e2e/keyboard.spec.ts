import type { Locator } from '@playwright/test';
import { expect, test, type Workbench } from '../support/vscode';
import { selectedEvent } from '../support/vscode/parts';

/** Types into the palette, as `Workbench.runCommand` would but with no click. */
async function choose({ page }: Workbench, text: string, label: string): Promise<void> {
  await page.keyboard.press('F1');
  await expect(page.locator('.quick-input-box input')).toBeFocused();
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText(text);
  await expect(page.locator('.quick-input-widget .monaco-list-row.focused')).toContainText(label);
  await page.keyboard.press('Enter');
}

async function pressUntilFocused({ page }: Workbench, key: string, target: Locator): Promise<void> {
  await expect(async () => {
    await page.keyboard.press(key);
    await expect(target).toBeFocused({ timeout: 500 });
  }).toPass({ intervals: [0], timeout: 45_000 });
}

test('a log is opened, a call timed and a problem followed by keyboard alone', async ({ workbench }) => {
  const { keyboard } = workbench.page;
  const inspector = workbench.inspector();
  await choose(workbench, `${workbench.folder}/samples/broken-run.json`, 'broken-run.json');
  await expect(inspector.getByRole('article', { name: 'User' })).toBeVisible();

  await pressUntilFocused(workbench, 'Tab', inspector.getByRole('article', { name: 'User' }));
  await pressUntilFocused(workbench, 'ArrowDown', inspector.getByRole('article', { name: /^Read/ }).first());
  await expect(inspector.getByRole('tooltip')).toContainText(/12 ms.*Round 1/s);

  await choose(workbench, '>Problems: Focus on Problems View', 'Focus on Problems View');
  const focusedProblem = workbench.page.locator('.markers-panel .monaco-list:focus .monaco-list-row.focused');
  await expect(async () => {
    await keyboard.press('ArrowDown');
    await expect(focusedProblem).toContainText('record-mismatch', { timeout: 2000 });
  }).toPass({ intervals: [0], timeout: 45_000 });
  await keyboard.press('Enter');
  await expect(selectedEvent(workbench)).toHaveAccessibleName(/^Write/);
  await expect(selectedEvent(workbench)).toBeFocused();
});
