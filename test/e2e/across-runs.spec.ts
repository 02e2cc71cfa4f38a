import { appendFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { FrameLocator, Locator } from '@playwright/test';
import { expect, test, THEMES, type Theme, type Workbench } from '../support/vscode';
import { selectedEvent, traceTree } from '../support/vscode/parts';

/** A synthetic Claude Code log of one prompt and some shell calls. */
function log(prompt: string, cwd: string, commands: string[] = []): string {
  const messages = [
    { role: 'user', content: prompt },
    ...commands.flatMap((command, index) => [
      {
        role: 'assistant',
        model: 'model-x',
        content: [{ type: 'tool_use', id: `c${index}`, name: 'Bash', input: { command } }],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `c${index}`, content: 'done' }] },
    ]),
  ];
  const lineOf = (message: { role: string }, index: number): string =>
    JSON.stringify({ type: message.role, uuid: `u${index}`, parentUuid: index ? `u${index - 1}` : null, cwd, message });
  return `${messages.map(lineOf).join('\n')}\n`;
}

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
  await workbench.runCommand('File: Focus on Files Explorer');
  const file = (name: string): Locator =>
    workbench.page.locator('.explorer-folders-view').getByRole('treeitem', { name });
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
    log('Asked in this project', workbench.folder, ['ls']),
  );
  workbench.writeFile(path.join(logs, 'there', 'b.jsonl'), log('Asked elsewhere', '/srv/orchard'));
  const view = await traceTree(workbench, 'Traces');
  const row = (name: string | RegExp): Locator => view.getByRole('treeitem', { name });

  workbench.writeFile('listed.jsonl', log('A new workspace log', '/srv', ['pwd']));
  await expect(view.getByRole('treeitem').first()).toHaveAccessibleName(/A new workspace log, now · model-x/);
  await expect(row('Asked in this project')).toHaveCount(0);

  await view.hover();
  await view.getByRole('button', { name: "Add Agents' Log Folders" }).click();
  await expect(view.getByRole('treeitem').first()).toContainText('this workspace');
  await expect(row('Asked in this project')).toBeVisible();
  appendFileSync(mine, '{"type":"mode","mode":"normal"}\n');
  await expect(view.getByRole('treeitem').nth(1)).toHaveAccessibleName(/Asked in this project, growing/);

  await workbench.runCommand('Agent Trace: Open Latest Trace');
  await expect(workbench.inspector().getByText('Asked in this project')).toBeVisible();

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

test('two samples are compared, and a row leads to its call in either run', async ({ workbench }) => {
  const page = await compareWith(workbench, 'samples/healthy-run.json', 'broken-run.json');
  await expect(page.getByRole('row', { name: /^Duration/ })).toHaveText(/28.8 s\s*26.2 s\s*−2.67 s/);
  await expect(page.getByText('First divergence at call 3: Grep differs in outcome.')).toBeVisible();

  await page.getByRole('button', { name: 'Show it' }).click();
  await expect(page.getByRole('group', { name: 'Outcome' })).toHaveText(/succeeded.*no result/);
  await expect(page.getByRole('group', { name: 'Result' })).toContainText('src/checkout.ts:42');

  for (const key of ['Tab', 'Tab', 'ArrowDown']) await workbench.page.keyboard.press(key);
  await expect(page.getByRole('button', { name: /^Show call 4 of run B/ })).toBeFocused();
  await workbench.page.keyboard.press('Enter');
  await expect(workbench.activeTab).toContainText('broken-run.json');
  await expect(selectedEvent(workbench, 1)).toContainText('npm test -- --run');

  await page.getByRole('button', { name: /^Show call 5 of run A/ }).click();
  await expect(workbench.activeTab).toContainText('healthy-run.json');
  await expect(selectedEvent(workbench, 1)).toContainText('Edit');

  await page.getByRole('button', { name: 'Swap A and B' }).click();
  await expect(page.getByRole('row', { name: /^Duration/ })).toContainText('+2.67 s');
});

test('a comparison comes back after a reload of the window, as it was swapped', async ({ workbench }) => {
  const page = await compareWith(workbench, 'samples/healthy-run.json', 'broken-run.json');
  const duration = page.getByRole('row', { name: /^Duration/ });
  await page.getByRole('button', { name: 'Swap A and B' }).click();
  await expect(duration).toContainText('+2.67 s');
  await workbench.reload();
  await expect(duration).toContainText('+2.67 s');
  await expect(workbench.activeTab).toContainText('broken-run.json ↔ healthy-run.json');
});

test('long runs from the Explorer come in pages, and their text stays text', async ({ workbench }) => {
  const commands = Array.from({ length: 10_000 }, (_, index) => `step ${index}`);
  const hostile = `<img src=x onerror="document.title='run'">${'\nmore'.repeat(200)}\nlast line`;
  workbench.writeFile('long-a.jsonl', log('Long A', '/srv', commands));
  workbench.writeFile('long-b.jsonl', log('Long B', '/srv', commands.with(7350, hostile)));
  const page = await compareInExplorer(workbench, 'long-a.jsonl', 'long-b.jsonl');
  await expect(page.getByRole('row', { name: /^Cost not/ })).toHaveText(/^Cost\s*not recorded\s*not recorded\s*$/);
  await expect(page.getByText('1–100 of 10,000')).toBeVisible();

  await page.getByRole('button', { name: 'Show it' }).click();
  await expect(page.getByText('7,301–7,400 of 10,000')).toBeVisible();
  await expect(page.getByRole('group', { name: 'command' })).toContainText('<img src=x');
  await expect(page.locator('img')).toHaveCount(0);

  await page.getByRole('button', { name: 'Show differences only' }).click();
  await expect(page.getByRole('list', { name: 'Aligned calls' }).getByRole('listitem')).toHaveCount(1);
  await page.getByRole('button', { name: 'Open in diff editor' }).click();
  await expect(workbench.page.locator('.monaco-diff-editor')).toContainText('onerror');
});

test('a side that is no trace is named', async ({ workbench }) => {
  workbench.writeFile('is-a-run.jsonl', log('Go', '/srv'));
  workbench.writeFile('is-no-run.json', '{"name": "settings"}');
  const page = await compareInExplorer(workbench, 'is-a-run.jsonl', 'is-no-run.json');
  await expect(page.getByRole('status')).toContainText('Run B (is-no-run.json): This file is not an agent trace');
});

test('axe finds nothing in a comparison of two formats, in any theme', async ({ workbench }) => {
  const page = await compareWith(workbench, 'samples/healthy-run.json', 'claude-code-session.jsonl');
  await page
    .getByRole('button', { name: /^arguments/ })
    .first()
    .click();
  await expect(page.getByRole('group').first()).toBeVisible();
  for (const theme of Object.keys(THEMES) as Theme[]) {
    await workbench.setTheme(theme);
    const { violations, passes } = await new AxeBuilder({ page: workbench.page })
      .include(['iframe.webview', '#active-frame', '#root'])
      .analyze();
    expect(passes.map(({ id }) => id)).toContain('color-contrast');
    expect(violations.map(({ id, nodes }) => [theme, id, nodes.map(({ html }) => html)])).toEqual([]);
  }
});
