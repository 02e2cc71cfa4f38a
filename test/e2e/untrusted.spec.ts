// A hostile trace in a window that is in Restricted Mode.
import { readFileSync } from 'node:fs';
import type { Locator, Request } from '@playwright/test';
import { BAIT, HOSTILE, hostileLog, OUTSIDE_PATH } from '../support/hostile';
import { expect, test } from '../support/vscode';
import {
  hoverOver,
  openTrace,
  problemRow,
  selectedEvent,
  sourceLines,
  tabsOf,
  traceTree,
} from '../support/vscode/parts';

test.use({ trusted: false });

const SCRIPT = '<script>document.title="ran"</script>';
const LINK = '[run](command:workbench.action.files.newUntitledFile)';
const LIVE_MARKUP =
  'script, iframe, link, meta, [onerror], [onclick], [href], [src]:not([src^="data:"]), .codicon-rocket';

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

async function expectInert(part: Locator): Promise<void> {
  await expect(part.locator(LIVE_MARKUP)).toHaveCount(0);
  expect((await part.textContent())?.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
}

test('every row, card, hover and tab of the inspector shows hostile text as text', async ({ workbench }) => {
  const inspector = workbench.inspector();
  const root = inspector.locator('#root');
  const prompt = inspector.getByRole('article', { name: 'User' });
  await expect(prompt).toContainText(HOSTILE.split('\n')[0] ?? '');
  await prompt.getByRole('button', { name: 'Show all' }).click();
  await prompt.getByText('run', { exact: true }).click();
  await prompt.getByText('click', { exact: true }).click();

  await prompt.focus();
  const visited = new Set<string | null>();
  for (let place = await prompt.getAttribute('aria-posinset'); !visited.has(place);) {
    visited.add(place);
    await workbench.page.keyboard.press('ArrowRight');
    const card = selectedEvent(workbench).locator('.card:not(.card-step)');
    if (await card.count()) await expect(card.locator('.card-body')).toContainText(SCRIPT);
    await expectInert(root);
    await workbench.page.keyboard.press('ArrowDown');
    place = await selectedEvent(workbench).getAttribute('aria-posinset');
  }
  expect(visited.size).toBeGreaterThan(12);

  for (const [tab, text] of [
    ['Timeline', LINK],
    ['Usage', SCRIPT],
    ['Files', 'outside.txt'],
  ] as const) {
    await inspector.getByRole('tab', { name: tab }).click();
    await expect(inspector.getByRole('tabpanel', { name: tab })).toContainText(text);
    await expectInert(root);
  }

  expect(await root.evaluate(() => [document.title, 'isPolluted' in {}])).toEqual(['Agent Trace Inspector', false]);
  await expect(tabsOf(workbench)).toHaveText([/hostile.jsonl/]);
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

test('a path in a trace is never read or written', async ({ workbench }) => {
  const outside = workbench.writeFile(`inside/${OUTSIDE_PATH}`, 'kept on disk');
  const inspector = workbench.inspector();
  await inspector.getByRole('tab', { name: 'Files' }).click();
  await inspector.locator('.file-call', { hasText: 'Write' }).getByRole('button', { name: 'Open diff' }).click();
  const diff = workbench.page.locator('.monaco-diff-editor');
  await expect(diff).toContainText('written by the trace');
  await expect(diff).not.toContainText('kept on disk');
  expect(readFileSync(outside, 'utf8')).toBe('kept on disk');
});
