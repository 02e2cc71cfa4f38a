// Takes the pictures of the README and the walkthrough: a real VS Code, on the synthetic samples.
// Afterwards run `pngquant --nofs --force --ext .png media/screenshots/*`, which keeps the package under 3 MB.
import path from 'node:path';
import { expect as expectSoon } from '@playwright/test';
import { launchWorkbench, type Workbench } from '../test/support/vscode';
import { openTrace, problemRow, selectedEvent, traceTree } from '../test/support/vscode/parts';
import { root, runScript } from './lib/checkout';

const VIEWPORT = { width: 1280, height: 800 };
// Outside the test runner, its configured timeout doesn't apply.
const expect = expectSoon.configure({ timeout: 45_000 });

const EVENTFUL = 'samples/eventful-session.jsonl';

// In this order, since the side bar and the panel stay as the scene before left them.
const SCENES: Record<string, (workbench: Workbench) => Promise<void>> = {
  async overview(workbench) {
    await openTrace(workbench, EVENTFUL);
    const tree = await traceTree(workbench, 'Tool Calls');
    await (await traceTree(workbench, 'Traces')).getByRole('treeitem').first().waitFor();
    await expect(tree).toContainText('Round 1');
    await workbench.runCommand('Agent Trace: Group Calls by Prompt');
    await expect(tree).toContainText('Night sailings');
    await workbench.inspector().getByRole('region', { name: 'At a glance' }).getByText('failed 4 times').click();
    await expect(selectedEvent(workbench)).toContainText('pre-commit hook failed');
    await expect(tree.getByRole('treeitem', { selected: true })).toContainText('git commit');
    await workbench.page.mouse.move(0, 0);
  },

  async timeline(workbench) {
    await openTrace(workbench, 'samples/claude-code-session.jsonl');
    const inspector = workbench.inspector();
    await inspector.getByRole('tab', { name: 'Timeline' }).click();
    await inspector.locator('[data-track="tools"] .fill-failed').first().hover();
    await expect(inspector.getByRole('tooltip')).toContainText('into the run');
  },

  async problems(workbench) {
    await openTrace(workbench, 'samples/broken-run.json');
    await (await problemRow(workbench, 'has no result')).click();
    await expect(selectedEvent(workbench)).toContainText('has no result');
  },

  async context(workbench) {
    await workbench.runCommand('View: Toggle Panel Visibility');
    await workbench.runCommand('View: Toggle Primary Side Bar Visibility');
    await openTrace(workbench, EVENTFUL);
    const inspector = workbench.inspector();
    await inspector.getByRole('tab', { name: 'Context' }).click();
    await inspector.getByRole('button', { name: 'Dollars' }).click();
    await expect(inspector.getByRole('treeitem', { name: /^Tool results/ })).toContainText('$');
  },

  async runs(workbench) {
    await workbench.runCommand('Agent Trace: Show All Runs as a Table');
    const page = workbench.inspector();
    await page.locator('.dots').waitFor();
    await expect(page.getByRole('progressbar')).toBeHidden();
    await page.getByRole('button', { name: 'Cost', exact: true }).click();
    await expect(page.getByRole('treegrid').getByRole('rowgroup').getByRole('row').first()).toContainText(
      'Night sailings',
    );
  },

  async repair(workbench) {
    await openTrace(workbench, 'samples/stuck-session.jsonl');
    await workbench.runCommand('Agent Trace: Repair Trace…');
    await workbench.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
    await workbench.page.getByRole('button', { name: 'Save Copy' }).waitFor();
    await workbench.page.mouse.move(0, 0);
  },
};

runScript(async () => {
  for (const theme of ['dark', 'light'] as const) {
    const workbench = await launchWorkbench({ theme, viewport: VIEWPORT });
    try {
      for (const [name, arrange] of Object.entries(SCENES)) {
        await arrange(workbench);
        await workbench.page.screenshot({
          path: path.join(root, 'media', 'screenshots', `${name}-${theme}.png`),
          animations: 'disabled',
        });
        await workbench.closeAllEditors();
      }
    } finally {
      await workbench.close();
    }
  }
});
