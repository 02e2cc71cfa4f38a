import { test as base } from '@playwright/test';
import { launchWorkbench } from './launch';
import { openTrace } from './parts';
import { buildToolCaller } from './tool-caller/build';
import { START_TIMEOUT_MS } from './windows';
import type { Workbench } from './workbench';

/**
 * A profile's first webview installs VS Code's service worker. A second one that starts to load before that is active
 * is never claimed by it, and stays empty for good. So the first is shown alone.
 */
async function showFirstWebview(workbench: Workbench): Promise<void> {
  await openTrace(workbench, 'samples/formats/anthropic.request.json');
}

/** Tests get `workbench`: one shared window, since a start takes far longer than a test. */
export const test = base.extend<{ workbench: Workbench }, { trusted: boolean; sharedWindow: Workbench }>({
  /** A file that says `test.use({ trusted: false })` gets a window of its own, in Restricted Mode. */
  trusted: [true, { scope: 'worker', option: true }],

  sharedWindow: [
    async ({ trusted }, use) => {
      const otherExtensions = [buildToolCaller()];
      const workbench = await launchWorkbench({ vsix: process.env.AGENT_TRACE_VSIX, trusted, otherExtensions });
      await showFirstWebview(workbench);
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
