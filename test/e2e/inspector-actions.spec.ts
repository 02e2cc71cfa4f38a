// What the inspector's page leaves to VS Code: the diff editor, the clipboard and the settings.
import type { Locator } from '@playwright/test';
import { EDITS } from '../support/chat';
import { expect, test } from '../support/vscode';
import { openTrace } from '../support/vscode/parts';

test('a change opens in the diff editor, without the edit that failed', async ({ workbench }) => {
  await openTrace(workbench, workbench.writeFile('edits.json', EDITS));
  const inspector = workbench.inspector();
  await inspector.getByRole('tab', { name: 'Files' }).click();
  await inspector.locator('.file-call').nth(2).getByRole('button', { name: 'Open diff' }).click();
  await expect(workbench.activeTab).toContainText('app.py (edited)');
  const side = (name: string): Locator => workbench.page.locator(`.monaco-diff-editor .editor.${name} .view-lines`);
  await expect(side('original')).toContainText(/host\s=\s"here"port\s=\s80$/);
  await expect(side('modified')).toContainText(/host\s=\s"here".*port\s=\s8080/);
});

test("a session is priced from the settings, and a sub-agent's work is copied as Markdown", async ({ workbench }) => {
  const { page } = workbench;
  await openTrace(workbench, 'samples/claude-code-session.jsonl');
  const inspector = workbench.inspector();
  await inspector.getByRole('tab', { name: 'Usage' }).click();
  const note = inspector.getByRole('note', { name: 'About the cost' });
  await expect(note).toContainText('Estimated at the list prices of Anthropic');
  await workbench.setSettings({ 'agentTrace.prices': { 'claude-sonnet-*': { input: 1, output: 10 } } });
  await expect(note).toContainText('Estimated at your prices in agentTrace.prices');

  // The key comes from inside the page this time, and brings the transcript back.
  await page.keyboard.press('ControlOrMeta+f');
  await expect(inspector.getByRole('textbox', { name: 'Search the trace' })).toBeFocused();

  await inspector.getByRole('article', { name: /^Agent Find where/ }).press('c');
  await page.getByRole('option', { name: "Copy the sub-agent's work as Markdown" }).click();
  await expect(page.locator('.statusbar')).toContainText('Copied');
  await workbench.runCommand('File: New Untitled Text File');
  await expect(workbench.activeTab).toContainText('Untitled');
  await page.keyboard.press('ControlOrMeta+v');
  // An untitled tab is named by its first line, and the editor shows the last.
  await expect(workbench.activeTab).toContainText('### Agent · succeeded');
  await expect(page.locator('.editor-instance .view-lines')).toContainText(/Three\splaces\sround/);
});
