import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test as base, expect } from '@playwright/test';
import { chromiumOptions, VIEWPORT } from './launch';
import { Webview } from './webview';

/** Tests get `webview`, which shows the extension's pages in Playwright's `page`. */
export const test = base.extend<{ folder: string; webview: Webview }>({
  launchOptions: [({ launchOptions }, use) => use({ ...launchOptions, ...chromiumOptions() }), { scope: 'worker' }],
  viewport: VIEWPORT,

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = mkdtempSync(path.join(tmpdir(), 'agent-trace-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },

  webview: async ({ page, folder }, use) => {
    const webview = await Webview.on(page, folder);
    await use(webview);
    webview.dispose();
    expect(webview.mishaps).toEqual([]);
  },
});
