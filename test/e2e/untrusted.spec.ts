// A hostile trace in a window that is in Restricted Mode.
import { readFileSync } from 'node:fs';
import type { Request } from '@playwright/test';
import { BAIT, HOSTILE, hostileHighlights, hostileLog, OUTSIDE_PATH } from '../support/hostile';
import { expectInert, LINK } from '../support/inert';
import { expect, test } from '../support/vscode';
import { hoverOver, openTrace, problemRow, sourceLines, tabsOf, traceTree } from '../support/vscode/parts';

test.use({ trusted: false });

let addresses: string[];
const noteAddress = (request: Request): void => void addresses.push(request.url());

test.beforeEach(async ({ workbench }) => {
  addresses = [];
  workbench.page.context().on('request', noteAddress);
  await expect(workbench.page.locator('.statusbar')).toContainText('Restricted Mode');
  await openTrace(workbench, workbench.writeFile('inside/hostile.jsonl', hostileLog()));
});

test.afterEach(({ workbench }) => {
  workbench.page.context().off('request', noteAddress);
  // The inspector's own script shows that the requests of its frame are seen.
  expect(addresses.filter((address) => address.includes('webview.js'))).not.toEqual([]);
  expect(addresses.filter((address) => address.includes('.invalid'))).toEqual([]);
});

test('the inspector shows hostile text as text, and never reads or writes a path in it', async ({ workbench }) => {
  const prompt = workbench.inspector().getByRole('article', { name: 'User' });
  await expect(prompt).toContainText(HOSTILE.split('\n')[0] ?? '');
  await prompt.getByRole('button', { name: 'Show all' }).click();
  await prompt.getByText('run', { exact: true }).click();
  await prompt.getByText('[click](javascript:').click();
  await expectInert(workbench.inspector().locator('#root'));
  await expect(tabsOf(workbench)).toHaveText([/hostile.jsonl/]);

  const outside = workbench.writeFile(`inside/${OUTSIDE_PATH}`, 'kept on disk');
  const inspector = workbench.inspector();
  await inspector.getByRole('tab', { name: 'Files' }).click();
  await inspector.locator('.file-call', { hasText: 'Write' }).getByRole('button', { name: 'Open diff' }).click();
  const diff = workbench.page.locator('.monaco-diff-editor');
  await expect(diff).toContainText('written by the trace');
  await expect(diff).not.toContainText('kept on disk');
  expect(readFileSync(outside, 'utf8')).toBe('kept on disk');
});

test('trees, Problems and their hovers show it as text', async ({ workbench }) => {
  const tree = await traceTree(workbench, 'Tool Calls');
  const row = tree.getByRole('treeitem', { name: /^Bash/ }).filter({ hasText: LINK });
  await expect(tree.getByRole('treeitem').filter({ hasText: '__proto__' })).toHaveCount(1);
  await expectInert(tree.getByRole('tree'));

  const inTree = await hoverOver(workbench, row.getByText('Bash', { exact: true }));
  await expect(inTree).toContainText(`${LINK} **b**`);
  await expect(inTree.locator('a, img, .codicon-rocket')).toHaveText(['Open in inspector']);

  const problem = await problemRow(workbench, '[run]');
  await expectInert(problem);
  await expectInert((await traceTree(workbench, 'Invariants')).getByRole('tree'));
  await expectInert((await traceTree(workbench, 'Traces')).getByRole('treeitem').filter({ hasText: '</pre>' }));

  await row.click();
  await workbench.runCommand('Agent Trace: Show Source');
  await expect(sourceLines(workbench)).toContainText(BAIT.slice(0, 20));
});

test('the tree by prompt shows it as text', async ({ workbench }) => {
  await openTrace(workbench, workbench.writeFile('inside/highlights.jsonl', hostileHighlights()));
  const tree = await traceTree(workbench, 'Tool Calls');
  await expect(tree).toContainText('git push');
  await workbench.runCommand('Agent Trace: Group Calls by Prompt');
  await expect(tree.getByRole('treeitem', { level: 1 })).toContainText(['$(rocket) [run]']);
  await expectInert(tree.getByRole('tree'));
  await workbench.runCommand('Agent Trace: Group Calls by Round');
});
