import { chromium, type LaunchOptions } from '@playwright/test';
import { build } from '../../../scripts/lib/checkout';
import { getChromium } from '../../../scripts/vscode/install';
import { Profile } from '../../../scripts/vscode/profile';
import { ensureThemes } from './themes';
import { Webview } from './webview';

/** About the size of an editor in the window of the VS Code tests. */
export const VIEWPORT = { width: 1090, height: 800 };

/** No host name resolves, so nothing can leave the machine. */
export function chromiumOptions(): LaunchOptions {
  const args = ['--host-resolver-rules=MAP * ~NOTFOUND', '--disable-gpu'];
  // Playwright hides scroll bars, which take room in VS Code.
  return { executablePath: getChromium(), args, ignoreDefaultArgs: ['--hide-scrollbars'] };
}

/** Builds what the pages need, unless `npm test` has. */
export async function prepare(): Promise<void> {
  if (!process.env.AGENT_TRACE_VSIX) build('extension', 'worker', 'webview', 'comparison', 'runs');
  getChromium();
  await ensureThemes();
}

/** For a script: runs `visit` on a webview in a Chromium of its own. */
export async function withWebview(visit: (webview: Webview) => Promise<void>, viewport = VIEWPORT): Promise<void> {
  await prepare();
  const browser = await chromium.launch(chromiumOptions());
  const context = await browser.newContext({ viewport });
  const webview = await Webview.on(await context.newPage(), Profile.temporary().home);
  try {
    await visit(webview);
  } finally {
    webview.dispose();
    await browser.close();
    for (const mishap of webview.mishaps) console.error(mishap);
  }
}
