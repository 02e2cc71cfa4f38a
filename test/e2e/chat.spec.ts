import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { failingCommit } from '../support/failing-commit';
import { expect, test, type Workbench } from '../support/vscode';
import { openTrace } from '../support/vscode/parts';

async function askAbout(workbench: Workbench, file: string): Promise<void> {
  await workbench.runCommand('Notifications: Clear All Notifications');
  await workbench.runCommand('Ask for the Overview of a File');
  const box = workbench.page.getByPlaceholder('The file to ask about');
  await box.fill(file);
  await box.press('Enter');
}

test('a chat reads outside the workspace, also through a link, only what is allowed or open', async ({ workbench }) => {
  const outside = workbench.writeFile(path.join(workbench.home, 'outside.jsonl'), failingCommit());
  symlinkSync(outside, path.join(workbench.folder, 'leads-outside.jsonl'));
  const question = workbench.page.getByRole('dialog').filter({ hasText: 'Read outside the workspace?' });
  const toasts = workbench.page.locator('.notifications-toasts');

  await askAbout(workbench, 'leads-outside.jsonl');
  await expect(question).toContainText('outside.jsonl is outside the workspace');
  await question.getByRole('button', { name: 'Cancel' }).click();
  await expect(toasts).toContainText('The tool did not answer.');

  await askAbout(workbench, outside);
  await question.getByRole('button', { name: 'Yes' }).click();
  await expect(toasts).toContainText('The tool answered.');

  await openTrace(workbench, outside);
  await askAbout(workbench, outside);
  await expect(toasts).toContainText('The tool answered.');
});
