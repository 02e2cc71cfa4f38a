import { readFileSync } from 'node:fs';
import path from 'node:path';
import { PROMPT, steps } from '../support/counting-log';
import { checkpoint, STEPS } from '../support/editor-runs';
import { expect, test, type Workbench } from '../support/vscode';
import {
  caretPosition,
  hoverOver,
  languageMode,
  openTrace,
  problemRow,
  selectedEvent,
  sourceLines,
  tabsOf,
  traceTree,
} from '../support/vscode/parts';

const UNANSWERED = /"call_03" has no result/;

/** The status bar's words for a selection of the first `token` in a file. */
function selecting(workbench: Workbench, file: string, token: string): string {
  const lines = readFileSync(path.join(workbench.folder, file), 'utf8').split('\n');
  const index = lines.findIndex((line) => line.includes(token));
  return `Ln ${index + 1}, Col ${lines[index]!.indexOf(token) + token.length + 1} (${token.length} selected)`;
}

/** A copy, since a trace that is reopened at once keeps the selection of the test before. */
async function openBrokenRun(workbench: Workbench, folder: string): Promise<string> {
  const file = `${folder}/broken-run.json`;
  workbench.writeFile(file, readFileSync(path.join(workbench.folder, 'samples/broken-run.json')));
  await openTrace(workbench, file);
  return file;
}

test('a call leads from the tree to the inspector to its source, with its timing on hover', async ({ workbench }) => {
  await openTrace(workbench, 'samples/healthy-run.json');
  const row = (await traceTree(workbench, 'Tool Calls')).getByRole('treeitem', { name: /^Bash, failed, 3.18 s/ });
  const inTree = await hoverOver(workbench, row.getByText('Bash', { exact: true }));
  await expect(inTree).toContainText(/3\.18 s.*measured.*Round 2/s);
  await row.click();
  await expect(selectedEvent(workbench)).toContainText('npm test -- --run');

  await workbench.runCommand('Agent Trace: Show Source');
  await expect(languageMode(workbench)).toContainText('Agent Trace');
  const inSource = await hoverOver(workbench, sourceLines(workbench).getByText('"npm test -- --run"').first());
  await expect(inSource).toContainText('3.18 s');
  await inSource.getByText('Open in inspector').click();
  await expect(selectedEvent(workbench)).toContainText('3.18 s');
});

test('a long run is grouped by prompt', async ({ workbench }) => {
  await openTrace(workbench, workbench.writeFile('prompts.jsonl', PROMPT + steps(0, 40, 29)));
  const rows = (await traceTree(workbench, 'Tool Calls')).getByRole('treeitem');
  await expect(rows).toHaveText([/^Count\..*Bash ×30/, /^Go on\..*Bash ×10/]);
});

test('the tree groups, sorts and filters', async ({ workbench }) => {
  await openTrace(workbench, workbench.writeFile('toggles.json', checkpoint()));
  const tree = await traceTree(workbench, 'Tool Calls');
  const rows = tree.getByRole('treeitem');
  const press = async (name: string): Promise<void> => {
    await tree.hover();
    await tree.getByRole('button', { name }).click();
  };
  await expect(rows).toHaveText([/Round 1/, /lint/, /Round 2/, /migrate/, /Round 3/, /deploy/]);
  await press('Sort Calls by Duration');
  await expect(rows).toHaveText([/Round 3/, /deploy/, /Round 1/, /lint/, /Round 2/, /migrate/]);
  await press('Sort Calls in Order');
  await press('Group Calls by Tool');
  await expect(rows).toHaveText([/Bash.*2 calls/, /Shell.*1 failed/]);
  await press('Group Calls by Round');
  await press('Show Failed Calls Only');
  await expect(rows).toHaveText([/Round 2/, /migrate/]);
  workbench.writeFile('toggles.json', checkpoint([STEPS[0]!]));
  await expect(tree).toContainText('No tool call failed.');
  await press('Show All Calls');
  await workbench.closeAllEditors();
  await expect(tree.getByRole('button', { name: 'Open Trace…' })).toBeVisible();
});

test('a problem leads to its event, by click, by keyboard and by double click', async ({ workbench }) => {
  const { keyboard } = workbench.page;
  await openBrokenRun(workbench, 'by-keyboard');
  await (await problemRow(workbench, UNANSWERED)).click();
  await expect(selectedEvent(workbench)).toContainText(UNANSWERED);
  await expect(tabsOf(workbench)).toHaveCount(1);

  // Errors come first, and the rows between these two are the first one's related places.
  await keyboard.press('ArrowDown');
  await expect(selectedEvent(workbench)).not.toContainText(UNANSWERED);
  await expect(tabsOf(workbench)).toHaveCount(1);
  await keyboard.press('ArrowDown');
  await expect(selectedEvent(workbench)).toHaveAccessibleName('Run failed');
  await keyboard.press('ArrowDown');
  await expect(selectedEvent(workbench)).toContainText('record-mismatch');
  await expect(tabsOf(workbench)).toHaveCount(1);

  await keyboard.press('Enter');
  await expect(selectedEvent(workbench)).toBeFocused();
  await keyboard.press('F8');
  await expect(selectedEvent(workbench)).toContainText(UNANSWERED);
  await keyboard.press('Shift+F8');
  await expect(selectedEvent(workbench)).toContainText('record-mismatch');

  await (await problemRow(workbench, UNANSWERED)).dblclick({ delay: 60 });
  await expect(selectedEvent(workbench)).toContainText(UNANSWERED);
  await expect(selectedEvent(workbench)).toBeFocused();
  await expect(tabsOf(workbench)).toHaveCount(1);
});

test('with the source open, a problem leads to its token, and the tree follows', async ({ workbench }) => {
  const file = await openBrokenRun(workbench, 'in-source');
  const tree = await traceTree(workbench, 'Tool Calls');
  await workbench.runCommand('Agent Trace: Show Source');
  // The rows lead to the inspector until they have moved to the text, whose tab then counts them.
  await expect(tabsOf(workbench).last().getByLabel('3 problems in this file')).toBeVisible();
  await (await problemRow(workbench, UNANSWERED)).click();
  await expect(workbench.page.locator('.editor-instance .squiggly-error').first()).toBeAttached();
  await expect(caretPosition(workbench)).toHaveText(selecting(workbench, file, '"call_03"'));
  await expect(tree.getByRole('treeitem', { selected: true })).toContainText('Grep');

  await workbench.page.keyboard.press('Enter');
  await workbench.page.keyboard.press('Shift+F8');
  await expect(caretPosition(workbench)).toHaveText(selecting(workbench, file, '"Wrote test/split.test.ts"'));

  await (await problemRow(workbench, UNANSWERED)).click();
  await expect(caretPosition(workbench)).toHaveText(selecting(workbench, file, '"call_03"'));
  await tabsOf(workbench).first().click();
  await expect(selectedEvent(workbench)).toContainText('Usual cause');
});

test('a violation leads to its event and to its declaration', async ({ workbench }) => {
  const config = '{\n  "invariants": [\n    { "never": { "input": "deploy" }, "message": "No deploys" }\n  ]\n}';
  workbench.writeFile('guarded/.agent-trace.json', config);
  await openTrace(workbench, workbench.writeFile('guarded/run.json', checkpoint()));
  const row = (await traceTree(workbench, 'Invariants')).getByRole('treeitem', { name: /No deploys, Violated/ });
  await row.click();
  await expect(selectedEvent(workbench)).toContainText('npm run deploy');
  await row.getByRole('button', { name: 'Go to Declaration' }).click();
  await expect(workbench.activeTab).toContainText('.agent-trace.json');
  await expect(caretPosition(workbench)).toContainText('Ln 3,');
  await workbench.runCommand('View: Join All Editor Groups');
  await expect(workbench.page.locator('.editor-group-container')).toHaveCount(1);
  await expect(workbench.activeTab).toContainText('.agent-trace.json');
  await row.click();
  await expect(workbench.activeTab).toContainText('run.json');
});

test('trace text stays text in the tree and its hover', async ({ workbench }) => {
  const command = '$(bug) [run](command:workbench.action.quit) https://example.com **b** <b>x</b> | a';
  await openTrace(workbench, workbench.writeFile('hostile.json', checkpoint([{ ...STEPS[0]!, command }])));
  const tree = await traceTree(workbench, 'Tool Calls');
  const hover = await hoverOver(workbench, tree.getByText('Bash', { exact: true }));
  await expect(hover).toContainText(command);
  await expect(hover.locator('a')).toHaveText(['Open in inspector']);
  await expect(workbench.page.locator('.codicon-bug')).toHaveCount(0);
});

test('a filter in a preview outlives a click in Problems', async ({ workbench }) => {
  await workbench.setSettings({ 'workbench.editor.enablePreviewFromQuickOpen': true });
  await openBrokenRun(workbench, 'preview');
  const label = workbench.activeTab.locator('.monaco-icon-label');
  await expect(label).toHaveClass(/italic/);
  const inspector = workbench.inspector();
  await inspector.getByRole('button', { name: 'Filter', exact: true }).click();
  const calls = inspector.getByRole('button', { name: /^Tool calls/ });
  await calls.click();
  await expect(label).not.toHaveClass(/italic/);
  await (await problemRow(workbench, UNANSWERED)).click();
  await expect(selectedEvent(workbench)).toContainText(UNANSWERED);
  await expect(calls).toHaveAttribute('aria-pressed', 'true');
});
