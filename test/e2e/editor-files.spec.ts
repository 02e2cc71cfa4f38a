import { appendFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { checkpoint, LOG_START, logTurn, STEPS } from '../support/editor-runs';
import { expect, test } from '../support/vscode';
import {
  caretPosition,
  languageMode,
  openTrace,
  problemRow,
  selectedEvent,
  sourceLines,
  tabsOf,
  traceTree,
} from '../support/vscode/parts';

test('a look-alike stays text with no button, while a trace beside it is taken over', async ({ workbench }) => {
  const button = workbench.page.locator('.editor-actions').getByRole('button', { name: 'Open in Inspector' });
  await workbench.openFile(workbench.writeFile('locale.json', '{"model": "T", "messages": [{"id": "hello"}]}'));
  await workbench.runCommand('View: Keep Editor');
  await openTrace(workbench, 'samples/healthy-run.json');
  await expect(tabsOf(workbench)).toHaveText(['locale.json', 'healthy-run.json']);
  await workbench.runCommand('Agent Trace: Show Source');
  await expect(button).toBeVisible();
  await tabsOf(workbench).first().click();
  await expect(sourceLines(workbench)).toContainText('"hello"');
  await expect(button).toBeHidden();
});

test('a search result opens the text at its match', async ({ workbench }) => {
  workbench.writeFile('searched.json', checkpoint([{ ...STEPS[0]!, command: 'needle-in-a-trace' }]));
  await workbench.runCommand('Search: Find in Files');
  await workbench.page.locator('.search-view textarea').first().fill('needle-in-a-trace');
  await workbench.page.locator('.search-view .findInFileMatch').first().click();
  await expect(languageMode(workbench)).toContainText('Agent Trace');
  await expect(caretPosition(workbench)).toContainText('(17 selected)');
  await expect(tabsOf(workbench)).toHaveCount(1);

  // Its caret is restored the next time, which is no jump.
  await workbench.closeAllEditors();
  await openTrace(workbench, 'searched.json');
});

test('a log outside the workspace is followed as it grows, shrinks and goes', async ({ workbench }) => {
  const log = workbench.writeFile(path.join(workbench.home, 'live.jsonl'), LOG_START + logTurn(1, 'echo first'));
  await openTrace(workbench, log);
  const tree = await traceTree(workbench, 'Tool Calls');
  const page = workbench.inspector().locator('body');
  appendFileSync(log, logTurn(2, 'echo second'));
  await expect(page).toContainText('echo second');
  await expect(tree).toContainText('echo second');

  workbench.writeFile(log, LOG_START + logTurn(1, 'echo anew'));
  await expect(page).toContainText('echo anew');
  await expect(page).not.toContainText('echo second');

  rmSync(log);
  await expect(page).toContainText(/no such file|not exist|deleted/i);
  workbench.writeFile(log, LOG_START + logTurn(1, 'echo back'));
  await expect(page).toContainText('echo back');
});

test('two views follow a renamed checkpoint, and each keeps its own place', async ({ workbench }) => {
  const file = workbench.writeFile('checkpoint.json', checkpoint(STEPS.slice(0, 2)));
  await openTrace(workbench, file);
  await workbench.runCommand('View: Split Editor Right');
  await workbench.inspector(0).getByRole('feed').getByText('npm run lint').click();
  await workbench.inspector(1).getByRole('feed').getByText('npm run migrate').click();
  renameSync(workbench.writeFile('checkpoint.json.partial', checkpoint()), file);
  for (const [index, selected] of ['npm run lint', 'npm run migrate'].entries()) {
    await expect(workbench.inspector(index).getByRole('feed').getByText('npm run deploy')).toBeVisible();
    await expect(selectedEvent(workbench, index)).toContainText(selected);
  }
});

test('a window reload restores the inspector as it was, and leaves the source as text', async ({ workbench }) => {
  await openTrace(workbench, 'samples/healthy-run.json');
  const inspector = workbench.inspector();
  const matches = inspector.getByRole('search').getByRole('status');
  await workbench.activeTab.click();
  await workbench.page.keyboard.press('ControlOrMeta+f');
  const box = inspector.getByRole('textbox', { name: 'Search the trace' });
  await expect(box).toBeFocused();
  await box.fill('people must be at least 1');
  await expect(matches).toHaveText('1 of 1');
  await expect(selectedEvent(workbench)).toContainText('people must be at least 1');

  await workbench.runCommand('Agent Trace: Show Source');
  const mode = languageMode(workbench);
  await expect(mode).toContainText('Agent Trace');
  await workbench.reload();
  await expect(await traceTree(workbench, 'Tool Calls')).toContainText('3.18 s');
  await expect(mode).toContainText('Agent Trace');
  await expect(tabsOf(workbench)).toHaveCount(2);
  await tabsOf(workbench).first().click();
  await expect(inspector.getByRole('feed')).toContainText('Round 1');
  await expect(matches).toHaveText('1 of 1');
  await expect(selectedEvent(workbench)).toContainText('people must be at least 1');
});

test('a reload keeps the selection for Show Source, and the problems of a background tab', async ({ workbench }) => {
  await openTrace(workbench, 'samples/broken-run.json');
  await openTrace(workbench, workbench.writeFile('kept.jsonl', LOG_START + logTurn(1, 'one') + logTurn(2, 'two')));
  await workbench
    .inspector()
    .getByRole('article', { name: /^Bash two/ })
    .getByText('Bash')
    .click();
  await expect(selectedEvent(workbench)).toContainText('done');
  await workbench.reload();
  await expect(selectedEvent(workbench)).toContainText('two');
  await workbench.runCommand('Agent Trace: Show Source');
  await expect(caretPosition(workbench)).toContainText('Ln 4,');
  await expect(await problemRow(workbench, /"call_03" has no result/)).toBeVisible();
});

test('a trace that is open before the extension starts is taken over', async ({ workbench }) => {
  await workbench.openFile(workbench.writeFile('early.json', '{}'));
  await expect(sourceLines(workbench)).toContainText('{}');
  // Any earlier, and the running extension would notice the change.
  workbench.page.once('load', () => workbench.writeFile('early.json', checkpoint()));
  await workbench.reload();
  await expect(workbench.inspector().getByRole('feed')).toContainText('npm run lint');
  await expect(tabsOf(workbench)).toHaveCount(1);
});

test('a log above 50 MB opens, and its source is the record of an event', async ({ workbench }) => {
  const turns = Array.from({ length: 560 }, (_, index) =>
    logTurn(index + 1, `step-${index}.sh`, 'ok\n'.repeat(25_000)),
  );
  await openTrace(workbench, workbench.writeFile('large.jsonl', LOG_START + turns.join('')));
  await expect(tabsOf(workbench)).toHaveCount(1);
  await workbench.inspector().getByText('step-1.sh').click();
  await workbench.runCommand('Agent Trace: Show Source');
  await expect(sourceLines(workbench)).toContainText(/"command":\s"step-1\.sh"/);
  // The pointer rests on the new tab, whose tooltip would cover the link.
  await workbench.page.mouse.move(0, 0);
  await workbench.page.getByRole('button', { name: 'Show in the whole file', exact: true }).click();
  // A remote window asks first.
  const openAnyway = workbench.page.getByRole('button', { name: 'Open Anyway' });
  const caret = caretPosition(workbench).filter({ hasText: 'Ln 4,' });
  await openAnyway.or(caret).first().waitFor();
  if (await openAnyway.isVisible()) await openAnyway.click();
  await expect(caret).toBeVisible();
});
