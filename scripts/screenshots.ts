// Takes the pictures of the README and the walkthrough: a real VS Code, on the synthetic samples.
import path from 'node:path';
import { expect as expectSoon } from '@playwright/test';
import { launchWorkbench, type Workbench } from '../test/support/vscode';
import { openTrace, problemRow, selectedEvent, traceTree } from '../test/support/vscode/parts';
import { root, runScript } from './lib/checkout';

const VIEWPORT = { width: 1280, height: 800 };
// Outside the test runner, its configured timeout doesn't apply.
const expect = expectSoon.configure({ timeout: 45_000 });

const SCENES: Record<string, (workbench: Workbench) => Promise<void>> = {
  async transcript(workbench) {
    await openTrace(workbench, 'samples/healthy-run.json');
    await expect(await traceTree(workbench, 'Tool Calls')).toContainText('Grep');
    await (await traceTree(workbench, 'Traces')).getByRole('treeitem').first().waitFor();
    const inspector = workbench.inspector();
    await inspector.getByRole('article', { name: /^Grep/ }).getByText('38 ms').hover();
    await expect(inspector.getByRole('tooltip')).toContainText('Round 1');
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
