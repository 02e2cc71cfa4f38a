import { appendFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import type { FrameLocator, Locator } from '@playwright/test';
import { timedSteps } from '../support/timed-log';
import { expect, test, THEMES, type Theme, type Workbench } from '../support/vscode';

const SESSION = 'samples/claude-code-session.jsonl';

const tab = (inspector: FrameLocator, name: string): Locator => inspector.getByRole('tab', { name });
const option = (within: FrameLocator | Locator, name: RegExp): Locator => within.getByRole('option', { name }).first();
const selected = (inspector: FrameLocator): Locator => inspector.locator('[aria-current="true"]');

async function open(workbench: Workbench, file: string, name: string): Promise<FrameLocator> {
  await workbench.openFile(file);
  const inspector = workbench.inspector();
  await tab(inspector, name).click();
  return inspector;
}

test('the timeline says where the time went, and a bar leads to its event', async ({ workbench }) => {
  const inspector = await open(workbench, SESSION, 'Timeline');
  await expect(inspector.getByRole('list', { name: 'Where the time went' })).toContainText(
    /Model 36%.*Tools 18%.*Waiting for the person 41%/,
  );
  await expect(inspector.locator('[data-track="agents"] [data-kind="round"]')).toHaveCount(3);

  const failed = inspector.locator('[data-track="tools"] .fill-failed').first();
  await failed.hover();
  await expect(inspector.getByRole('tooltip')).toContainText('34.6 s into the run');
  await failed.click();
  await expect(selected(inspector)).toHaveAccessibleName('Bash npm test, failed, 6.42 s');
  await expect(selected(inspector)).toBeInViewport();

  await failed.dblclick();
  await expect(inspector.getByRole('article', { name: /^Bash npm test, failed/ })).toBeFocused();
});

test('the keyboard selects, zooms and opens', async ({ workbench }) => {
  const inspector = await open(workbench, 'samples/healthy-run.json', 'Timeline');
  const { keyboard } = workbench.page;
  await expect(option(inspector, /^Round 5/)).toBeAttached();
  await inspector.getByRole('listbox').focus();
  await keyboard.press('Home');
  for (let step = 0; step < 4; step++) await keyboard.press('ArrowDown');
  await expect(inspector.getByRole('tooltip')).toContainText('38 ms');

  await keyboard.press('z');
  await expect(option(inspector, /^Round 5/)).toBeHidden();
  await expect(inspector.locator('[data-track="tools"]')).toContainText(/Read.*Grep/);
  await keyboard.press('0');
  await expect(option(inspector, /^Round 5/)).toBeAttached();
  await keyboard.press('Enter');
  await expect(inspector.getByRole('article', { name: /^Grep/ })).toBeFocused();
});

test('a trace without a clock gets no invented times', async ({ workbench }) => {
  const evidence = await open(workbench, 'samples/formats/evidence.json', 'Timeline');
  await expect(evidence.getByText('does not record when each event started')).toBeVisible();
  await expect(evidence.locator('.span-bar')).toHaveCount(3);
  await workbench.closeAllEditors();

  const messages = await open(workbench, 'samples/formats/anthropic.request.json', 'Timeline');
  await expect(messages.getByText('there is no timeline to draw')).toBeVisible();
  await tab(messages, 'Usage').click();
  await expect(messages.getByText('records no token counts or cost')).toBeVisible();
});

test('a long timeline stays small, and keeps its zoom through growth and a reload', async ({ workbench }) => {
  const file = workbench.writeFile('timed.jsonl', timedSteps(0, 20_000));
  const inspector = await open(workbench, file, 'Timeline');
  await expect(inspector.getByRole('option').first()).toHaveAttribute('aria-setsize', '40001');
  expect(await inspector.locator('.timeline *').count()).toBeLessThan(3000);

  await inspector.getByRole('listbox').press('End');
  await expect(selected(inspector)).toHaveAccessibleName(/^Bash echo 19999,/);
  await inspector.getByRole('button', { name: 'Zoom to the selection' }).click();
  await expect(inspector.getByRole('option')).toHaveCount(2);

  appendFileSync(file, timedSteps(20_000, 20_100));
  await expect(inspector.getByRole('list', { name: 'Totals' })).toContainText('20,100');
  await expect(selected(inspector)).toHaveAccessibleName(/^Bash echo 19999,/);
  await workbench.runCommand('Developer: Reload Webviews');
  // The window ends where the first new round starts.
  await expect(workbench.inspector().getByRole('option')).toHaveCount(3);
  await expect(selected(workbench.inspector())).toHaveAccessibleName(/^Bash echo 19999,/);
});

test('usage leads to its rounds and calls', async ({ workbench }) => {
  const inspector = await open(workbench, 'samples/healthy-run.json', 'Usage');
  const cost = inspector.getByRole('listbox', { name: 'Cost by round' });
  await option(cost, /^Round 1,/).hover();
  await expect(inspector.getByRole('tooltip')).toContainText(/212 tokens.*\$0\.0087/);
  await option(cost, /^Round 1,/).click();
  await workbench.page.keyboard.press('ArrowRight');
  await tab(inspector, 'Timeline').click();
  await expect(selected(inspector)).toHaveAccessibleName(/^Round 2/);

  await tab(inspector, 'Usage').click();
  const tools = inspector.getByRole('table', { name: 'By tool' });
  const first = tools.getByRole('row').nth(1);
  await expect(first.getByRole('cell')).toHaveText(['2', '1', '8.6 s', '4.3 s', '5.42 s', /^\d+ B$/]);
  await tools.getByRole('button', { name: 'Total time' }).click();
  await expect(first).toContainText('TodoWrite');
  await tools.getByRole('button', { name: '5.42 s' }).click();
  await expect(selected(inspector)).toHaveAccessibleName(/^Bash npm test -- --run && npx tsc/);
});

test("cost is estimated only from the user's prices", async ({ workbench }) => {
  const inspector = await open(workbench, SESSION, 'Usage');
  const note = inspector.getByRole('note', { name: 'About the cost' });
  await expect(note).toContainText('no price is set for claude-sonnet-4-6, claude-haiku-4-5');
  await expect(inspector.getByRole('tabpanel')).not.toContainText('$');

  await workbench.setSettings({ 'agentTrace.prices': { 'claude-sonnet-*': { input: 1, output: 10 } } });
  await expect(inspector.getByRole('heading', { name: 'Estimated cost' })).toBeVisible();
  await expect(note).toContainText('No estimate for 3 rounds: no price is set for claude-haiku-4-5.');
  await expect(inspector.getByRole('row', { name: /^Main agent/ })).toContainText('≈ $');

  await inspector.getByRole('combobox', { name: 'Whose rounds to chart' }).click();
  await option(inspector, /Find where money is rounded/).click();
  await expect(inspector.getByRole('listbox', { name: 'Context by round' }).getByRole('option')).toHaveCount(3);
});

test('axe finds nothing in either tab, in any theme', async ({ workbench }) => {
  test.slow();
  const inspector = await open(workbench, SESSION, 'Timeline');
  for (const theme of Object.keys(THEMES) as Theme[]) {
    await workbench.setTheme(theme);
    for (const name of ['Timeline', 'Usage']) {
      await tab(inspector, name).click();
      await option(inspector, /^Round 2/).click();
      const { violations, passes } = await new AxeBuilder({ page: workbench.page })
        .include(['iframe.webview', '#active-frame', '[role="tabpanel"]'])
        .analyze();
      expect(passes.map(({ id }) => id)).toContain('aria-required-children');
      const found = violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
      expect(found, `${name} in ${theme}`).toEqual([]);
    }
  }
});
