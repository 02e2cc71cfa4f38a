import { walkToRead } from '../support/keyboard';
import { expect, test, type Workbench } from '../support/vscode';
import { selectedEvent, sourceLines } from '../support/vscode/parts';

/** Types into the palette, as `Workbench.runCommand` would but with no click. */
async function choose({ page }: Workbench, text: string, label: string): Promise<void> {
  await page.keyboard.press('F1');
  await expect(page.locator('.quick-input-box input')).toBeFocused();
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText(text);
  await expect(page.locator('.quick-input-widget .monaco-list-row.focused')).toContainText(label);
  await page.keyboard.press('Enter');
}

test('a log is opened, a call timed, and a problem followed to its source, by keyboard alone', async ({
  workbench,
}) => {
  const { keyboard } = workbench.page;
  const inspector = workbench.inspector();
  await choose(workbench, `${workbench.folder}/samples/broken-run.json`, 'broken-run.json');
  await expect(inspector.getByRole('article', { name: 'User' })).toBeVisible();
  await expect.poll(() => inspector.locator('body').evaluate(() => document.hasFocus())).toBe(true);

  await walkToRead(keyboard, inspector);
  await expect(inspector.getByRole('tooltip')).toContainText(/12 ms.*Round 1/s);

  await expect(workbench.page.getByRole('button', { name: 'Errors: 2, Warnings: 1' })).toBeVisible();
  await choose(workbench, '>Problems: Focus on Problems View', 'Focus on Problems View');
  const focusedProblem = workbench.page.locator('.markers-panel .monaco-list:focus .monaco-list-row.focused');
  await expect(focusedProblem).toContainText('has no result');
  for (const problem of ['The conversation goes on here', 'Refused here', 'record-mismatch']) {
    await keyboard.press('ArrowDown');
    await expect(focusedProblem).toContainText(problem);
  }
  await keyboard.press('Enter');
  await expect(selectedEvent(workbench)).toHaveAccessibleName(/^Write/);
  await expect(selectedEvent(workbench)).toBeFocused();

  await keyboard.press('s');
  await expect(sourceLines(workbench)).toContainText('"Write"');
});
