import { readFileSync } from 'node:fs';
import { assistant, log, use, user } from '../support/claude-records';
import { expect, test } from '../support/vscode';

test('a stuck session gets a mended copy, and its source an unsaved fix', async ({ workbench }) => {
  const { page } = workbench;
  const stuck = log([user('Go.'), assistant('m', use('a')), user('Well?')]);
  const file = workbench.writeFile('stuck/session.jsonl', stuck);
  await workbench.openFile(file);
  await workbench.inspector().getByRole('button', { name: 'Repair Trace…' }).last().click();
  await expect(page.locator('.monaco-diff-editor')).toContainText('Line 2: Answer the call as interrupted');
  await page.getByRole('button', { name: 'Save Copy' }).click();
  await expect(page.locator('.notification-toast', { hasText: 'Saved' })).toContainText('claude --resume');
  expect(readFileSync(file.replace(/jsonl$/, 'repaired.jsonl'), 'utf8')).toContain('"is_error":true');
  // The copy's inspector takes the focus once it has loaded, which would close the palette.
  await expect(workbench.activeTab).toContainText('session.repaired.jsonl');
  await expect(workbench.inspector().getByRole('article', { name: /^Bash/ })).toContainText('failed');

  await workbench.closeAllEditors();
  await workbench.openFile(file);
  await workbench.inspector().getByRole('button', { name: 'Answer the call as interrupted' }).last().click();
  await expect(workbench.activeTab).toHaveClass(/dirty/);
  await expect(page.locator('.editor-instance .view-line')).toHaveCount(5);
  expect(readFileSync(file, 'utf8')).toBe(stuck);
});
