import { AxeBuilder } from '@axe-core/playwright';
import type { FrameLocator, Locator } from '@playwright/test';
import { expect, test, THEMES, type Theme, type Workbench } from '../support/vscode';

const SESSION = 'samples/claude-code-session.jsonl';

async function open(workbench: Workbench, file: string): Promise<FrameLocator> {
  await workbench.openFile(file);
  const inspector = workbench.inspector();
  await expect(inspector.getByRole('article').first()).toBeVisible();
  return inspector;
}

/** A chat in which each call is followed by its result. */
function chat(
  workbench: Workbench,
  name: string,
  calls: { tool: string; input: object; output?: string; fails?: boolean }[],
): string {
  const turns = calls.flatMap(({ tool, input, output = 'done', fails }, index) => [
    { role: 'assistant', content: [{ type: 'tool_use', id: `c${index}`, name: tool, input }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: `c${index}`, content: output, is_error: fails }] },
  ]);
  const messages = [{ role: 'user', content: 'Go.' }, ...turns];
  return workbench.writeFile(name, JSON.stringify({ model: 'example', max_tokens: 10, messages }));
}

const button = (inspector: FrameLocator, name: string | RegExp): Locator =>
  inspector.getByRole('button', { name, exact: true });
const box = (inspector: FrameLocator): Locator => inspector.getByRole('textbox', { name: 'Search the trace' });
const count = (inspector: FrameLocator): Locator => inspector.getByRole('search').getByRole('status');
const selected = (inspector: FrameLocator): Locator => inspector.locator('[aria-current="true"]');

/** The text of the current match, if it is highlighted where the user can see it. */
function matchOnScreen(inspector: FrameLocator): Promise<string | null> {
  return inspector.locator('.row-list').evaluate((list) => {
    const [range] = CSS.highlights.get('current-match') ?? [];
    if (!(range instanceof Range)) return null;
    const { left, top, height } = range.getBoundingClientRect();
    const hit = document.elementFromPoint(left + 2, top + height / 2);
    return list.contains(hit) && hit?.contains(range.startContainer) ? range.toString() : null;
  });
}

test('Ctrl+F finds text inside a closed sub-agent, and the search survives a reload', async ({ workbench }) => {
  const inspector = await open(workbench, SESSION);
  const { keyboard } = workbench.page;
  await workbench.activeTab.click();
  await keyboard.press('ControlOrMeta+f');
  await expect(box(inspector)).toBeFocused();
  await box(inspector).fill('FUNCTION invoiceTotal(lines');
  await expect(count(inspector)).toHaveText('1 of 1');
  await expect(selected(inspector)).toHaveAccessibleName(/^Read .*invoice.ts/);
  await expect.poll(() => matchOnScreen(inspector)).toBe('function invoiceTotal(lines');

  await button(inspector, 'Match case').click();
  await expect(count(inspector)).toHaveText('No results');
  await button(inspector, 'Regular expression').click();
  await expect(inspector.getByRole('alert')).toContainText('Unterminated group');
  await box(inspector).fill('function invoice\\w+\\(lines');
  await expect(count(inspector)).toHaveText('1 of 1');

  await workbench.reload();
  await expect(count(workbench.inspector())).toHaveText('1 of 1');
  await box(workbench.inspector()).press('Escape');
  await expect(box(workbench.inspector())).toBeHidden();
});

test('Enter steps into the middle of a long result, and a runaway pattern hangs nothing', async ({ workbench }) => {
  const filler = (lines: number): string => 'nothing to see on this line\n'.repeat(lines);
  const output = `${filler(700)}needle one\n${filler(6000)}needle two\n${filler(700)}${'a'.repeat(80)}!`;
  const inspector = await open(
    workbench,
    chat(workbench, 'long.json', [{ tool: 'Bash', input: { command: 'ls' }, output }]),
  );
  await inspector.getByRole('tab', { name: 'Files' }).click();
  await expect(inspector.getByText(/records no call that read/)).toBeVisible();
  await workbench.page.keyboard.press('ControlOrMeta+f');
  await box(inspector).fill('needle');
  await expect(count(inspector)).toHaveText('1 of 2');
  await expect.poll(() => matchOnScreen(inspector)).toBe('needle');

  await box(inspector).press('Enter');
  await expect(inspector.locator('.passage')).toContainText(/line 6,702 of the result.*needle two/s);
  await expect(inspector.locator('.passage mark')).toBeInViewport();
  await box(inspector).press('Enter');
  await expect(count(inspector)).toHaveText('1 of 2');

  await box(inspector).press('Alt+r');
  await box(inspector).fill('(a+)+$');
  await expect(inspector.getByRole('alert')).toContainText('backtracks');
  await box(inspector).fill('needle (one|two)');
  await expect(count(inspector)).toHaveText('1 of 2');
});

test('filters narrow the transcript and say so, and a prompt leads past them', async ({ workbench }) => {
  const inspector = await open(workbench, SESSION);
  const rows = inspector.getByRole('article');
  await button(inspector, 'Filter').click();
  await button(inspector, /^Bash \d/).click();
  await expect(rows).toHaveCount(4);
  await button(inspector, 'Failures').click();
  await expect(rows).toHaveCount(2);
  await button(inspector, 'Show all events').click();

  await button(inspector, /^Tool calls/).click();
  await inspector.getByRole('combobox', { name: 'Minimum duration' }).click();
  await inspector.getByRole('option', { name: 'At least 5 s' }).click();
  await expect(rows).toHaveCount(4);
  await button(inspector, 'Show all events').click();

  await button(inspector, /^Tool calls/).click();
  await inspector.getByRole('combobox', { name: 'Agent' }).click();
  await inspector.getByRole('option', { name: /Find where money is rounded/ }).click();
  await expect(rows).toHaveCount(2);

  await button(inspector, 'Prompts').click();
  const banner = inspector.getByRole('status').filter({ hasText: 'Filtered' });
  await expect(banner).toContainText('Filtered to 2 events: Tool calls');
  await button(inspector, /^1 With a 15% coupon/).press('End');
  await workbench.page.keyboard.press('Enter');
  await expect(selected(inspector)).toContainText('Write a commit message');
  await expect(selected(inspector)).toBeInViewport();
  await expect(banner).toBeHidden();
});

test('a change opens in the diff editor, and a failed edit has changed nothing', async ({ workbench }) => {
  const file_path = '/srv/app.py';
  const inspector = await open(
    workbench,
    chat(workbench, 'edits.json', [
      { tool: 'Write', input: { file_path, content: 'host = "here"\nport = 80\n' } },
      { tool: 'Edit', input: { file_path, old_string: 'here', new_string: 'lost' }, fails: true },
      { tool: 'Edit', input: { file_path, old_string: '80', new_string: '8080' } },
    ]),
  );
  await inspector.getByRole('tab', { name: 'Files' }).click();
  const calls = inspector.locator('.file-call');
  await expect(calls).toHaveText([/earlier content unknown/, /failed; changed nothing$/, /edited\+1 −1/]);

  await calls.last().getByRole('button', { name: 'Open diff' }).click();
  await expect(workbench.activeTab).toContainText('app.py (edited)');
  const side = (name: string): Locator => workbench.page.locator(`.monaco-diff-editor .editor.${name} .view-lines`);
  await expect(side('original')).toContainText(/host\s=\s"here"port\s=\s80$/);
  await expect(side('modified')).toContainText(/host\s=\s"here".*port\s=\s8080/);

  await workbench.openFile('edits.json');
  await calls.nth(1).getByRole('button', { name: /Edit/ }).click();
  await expect(selected(inspector)).toHaveAccessibleName(/^Edit .*failed/);
});

test("a sub-agent's work is copied as Markdown", async ({ workbench }) => {
  const inspector = await open(workbench, SESSION);
  const { page } = workbench;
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

test('axe finds nothing serious in search, filters, prompts and files, in any theme', async ({ workbench }) => {
  test.slow();
  const inspector = await open(workbench, SESSION);
  async function check(): Promise<void> {
    const { violations, passes } = await new AxeBuilder({ page: workbench.page })
      .include(['iframe.webview', '#active-frame', '#root'])
      .analyze();
    expect(passes.map(({ id }) => id)).toContain('color-contrast');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
  }

  await button(inspector, 'Search').click();
  await box(inspector).fill('npm');
  await button(inspector, 'Prompts').click();
  await expect(button(inspector, /^1 With a 15% coupon/)).toBeVisible();
  await check();
  await button(inspector, 'Filter').click();
  await button(inspector, 'Failures').click();
  for (const theme of Object.keys(THEMES) as Theme[]) {
    await workbench.setTheme(theme);
    await inspector.getByRole('tab', { name: 'Transcript' }).click();
    await expect(count(inspector)).toContainText('in filter');
    await check();
    await inspector.getByRole('tab', { name: 'Files' }).click();
    await expect(button(inspector, 'Open diff').first()).toBeVisible();
    await check();
  }
});
