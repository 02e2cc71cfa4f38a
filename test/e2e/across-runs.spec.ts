import { appendFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { FrameLocator, Locator } from '@playwright/test';
import { shellLog } from '../support/chat';
import { conversations, sessionLog, shell, write } from '../support/sessions';
import { expect, test, type Workbench } from '../support/vscode';
import { selectedEvent, traceTree } from '../support/vscode/parts';

async function chooseFromMenu(workbench: Workbench, target: Locator, title: string): Promise<void> {
  await target.click({ button: 'right' });
  const item = workbench.page.getByRole('menuitem', { name: title });
  // A menu ignores a click that comes at once after it opens.
  await item.hover();
  await workbench.page.keyboard.press('Enter');
}

/** Runs the command on an open trace, and finds the other in its list. */
async function compareWith(workbench: Workbench, a: string, b: string): Promise<FrameLocator> {
  await workbench.openFile(a);
  await expect(workbench.inspector().getByRole('feed')).toBeVisible();
  await workbench.runCommand('Agent Trace: Compare Run With…');
  await workbench.page.getByPlaceholder('Search by prompt, model or path').fill(b);
  await workbench.page.locator('.quick-input-widget .monaco-list-row', { hasText: b }).click();
  await expect(workbench.activeTab).toContainText('↔');
  return workbench.inspector();
}

async function compareInExplorer(workbench: Workbench, a: string, b: string): Promise<FrameLocator> {
  const explorer = workbench.page.locator('.explorer-folders-view');
  const file = (name: string): Locator => explorer.getByRole('treeitem', { name });
  await workbench.runCommand('File: Focus on Files Explorer');
  // After a reload its open folders come back with its first rows, and until then there is nothing to collapse.
  await explorer.getByRole('treeitem').first().waitFor();
  // The Explorer draws only the rows in view.
  await workbench.runCommand('Collapse Folders in Explorer');
  await file(a).click();
  // The inspector takes the focus as it opens, which would close a menu.
  await expect(workbench.inspector().getByRole('feed')).toBeVisible();
  await file(b).click({ modifiers: ['ControlOrMeta'] });
  await chooseFromMenu(workbench, file(a), 'Compare Selected Runs');
  await expect(workbench.activeTab).toContainText(`${a} ↔ ${b}`);
  return workbench.inspector();
}

test("the Traces view lists the workspace, and the agents' folders only on request", async ({ workbench }) => {
  const logs = path.join(workbench.home, '.claude', 'projects');
  const mine = workbench.writeFile(
    path.join(logs, 'here', 'a.jsonl'),
    shellLog('Asked in this project', workbench.folder, ['ls']),
  );
  workbench.writeFile(path.join(logs, 'there', 'b.jsonl'), shellLog('Asked elsewhere', '/srv/orchard'));
  const view = await traceTree(workbench, 'Traces');
  const row = (name: string | RegExp): Locator => view.getByRole('treeitem', { name });

  workbench.writeFile('listed.jsonl', shellLog('A new workspace log', '/srv', ['pwd']));
  await expect(view.getByRole('treeitem').first()).toHaveAccessibleName(/A new workspace log, now · model-x/);
  await expect(row('Asked in this project')).toHaveCount(0);

  await view.hover();
  await view.getByRole('button', { name: "Add Agents' Log Folders" }).click();
  await expect(view.getByRole('treeitem').first()).toContainText('this workspace');
  await expect(row('Asked in this project')).toBeVisible();
  appendFileSync(mine, '{"type":"mode","mode":"normal"}\n');
  await expect(view.getByRole('treeitem').nth(1)).toHaveAccessibleName(/Asked in this project, growing/);

  await workbench.runCommand('Agent Trace: Open Latest Trace');
  await expect(workbench.inspector().getByRole('feed').getByText('Asked in this project')).toBeVisible();

  await row('Asked in this project').click();
  await row('A new workspace log').click({ modifiers: ['ControlOrMeta'] });
  await chooseFromMenu(workbench, row('A new workspace log'), 'Compare Selected Runs');
  await expect(workbench.activeTab).toContainText('a.jsonl ↔ listed.jsonl');
  await expect(workbench.inspector().getByText('Bash differs in arguments')).toBeVisible();

  await view.getByRole('treeitem').first().click();
  await row(/orchard/).click();
  await row('Asked elsewhere').click();
  await expect(workbench.activeTab).toContainText('b.jsonl');

  await workbench.runCommand("Agent Trace: Remove Agents' Log Folders from the List");
  await expect(row(/orchard/)).toHaveCount(0);
  rmSync(logs, { recursive: true });
});

test('a comparison leads to a call in either run, and comes back from a reload as it was swapped', async ({
  workbench,
}) => {
  const page = await compareWith(workbench, 'samples/healthy-run.json', 'broken-run.json');
  await page.getByRole('button', { name: /^Show call 4 of run B/ }).press('Enter');
  await expect(workbench.activeTab).toContainText('broken-run.json');
  await expect(selectedEvent(workbench, 1)).toContainText('npm test -- --run');

  await page.getByRole('button', { name: /^Show call 5 of run A/ }).click();
  await expect(workbench.activeTab).toContainText('healthy-run.json');
  await expect(selectedEvent(workbench, 1)).toContainText('Edit');

  // So that the comparison is the only page on screen after the reload.
  await workbench.runCommand('View: Close All Editors in Group');
  await expect(workbench.activeTab).toContainText('↔');
  const duration = page.getByRole('row', { name: /^Duration/ });
  await page.getByRole('button', { name: 'Swap A and B' }).click();
  await expect(duration).toContainText('+2.67 s');
  await workbench.reload();
  await expect(duration).toContainText('+2.67 s');
  await expect(workbench.activeTab).toContainText('broken-run.json ↔ healthy-run.json');
});

test('runs from the Explorer are compared, and a long text opens in the diff editor', async ({ workbench }) => {
  const hostile = `<img src=x onerror="document.title='run'">${'\nmore'.repeat(200)}\nlast line`;
  workbench.writeFile('run-a.jsonl', shellLog('Run A', '/srv', ['ls', 'pwd']));
  workbench.writeFile('run-b.jsonl', shellLog('Run B', '/srv', ['ls', hostile]));
  const page = await compareInExplorer(workbench, 'run-a.jsonl', 'run-b.jsonl');
  await page.getByRole('button', { name: 'Show it' }).click();
  await page.getByRole('button', { name: 'Open in diff editor' }).click();
  await expect(workbench.page.locator('.monaco-diff-editor')).toContainText('onerror');
});

test('the Runs page finds the runs that changed a file, outlives a reload, and opens the right run of a file', async ({
  workbench,
}) => {
  const source = workbench.writeFile('cart.ts', 'export {};\n');
  workbench.writeFile('changed.jsonl', sessionLog({ name: 'cart', calls: [shell('ls'), write(source)] }));
  await workbench.openFile(source);
  await workbench.runCommand('Agent Trace: Find Agent Runs That Changed This File');
  const lines = workbench.inspector().getByRole('treegrid').getByRole('rowgroup').getByRole('row');
  await expect(lines).toHaveText([/Task cart/]);
  await lines.getByText('Task cart').click();
  await expect(selectedEvent(workbench)).toHaveAccessibleName(/^Write .*cart.ts/);
  await workbench.closeAllEditors();

  await workbench.openFile(workbench.writeFile('invoices.jsonl', conversations(3)));
  await workbench.runCommand('Agent Trace: Open in Inspector');
  await workbench.inspector().getByRole('button', { name: 'Trace: All 3 traces' }).click();
  await workbench
    .inspector()
    .getByRole('button', { name: /^Show as a table/ })
    .click();
  await expect(lines).toHaveCount(3);
  await workbench.reload();
  await lines.getByText('invoice 1 come').click();
  await expect(
    workbench
      .inspector()
      .getByRole('feed')
      .getByText(/^It comes to/),
  ).toHaveText(['It comes to 2.']);
});
