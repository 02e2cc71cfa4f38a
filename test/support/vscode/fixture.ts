import { test as base } from '@playwright/test';
import { launchWorkbench } from './launch';
import { START_TIMEOUT_MS } from './windows';
import type { Workbench } from './workbench';

/** Tests get `workbench`: one shared window, since a start takes far longer than a test. */
export const test = base.extend<{ workbench: Workbench }, { sharedWindow: Workbench }>({
  sharedWindow: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const workbench = await launchWorkbench({ vsix: process.env.AGENT_TRACE_VSIX });
      await use(workbench);
      await workbench.close();
    },
    { scope: 'worker', timeout: 2 * START_TIMEOUT_MS },
  ],

  workbench: async ({ sharedWindow }, use) => {
    await sharedWindow.reset();
    await use(sharedWindow);
  },
});
