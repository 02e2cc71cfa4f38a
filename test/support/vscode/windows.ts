// The two kinds of VS Code window, each as a Playwright page.
import { _electron, chromium, type Page } from '@playwright/test';
import type { CodeServer } from '../../../scripts/vscode/code-server';
import { ensureDisplay, QUIET_ARGS } from '../../../scripts/vscode/desktop';
import type { Profile } from '../../../scripts/vscode/profile';

export const START_TIMEOUT_MS = 180_000;

/** No host name resolves, so nothing can leave the machine. Webview resources come from a service worker. */
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

export interface VSCodeWindow {
  page: Page;
  close(): Promise<void>;
}

export interface Screen {
  viewport?: { width: number; height: number };
  deviceScaleFactor?: number;
}

const DEFAULT_VIEWPORT = { width: 1440, height: 900 };

/** A blank page that is signed in to `server`. Closing it stops the server too. */
export async function openBrowser(
  executablePath: string,
  server: CodeServer,
  profile: Profile,
  { viewport = DEFAULT_VIEWPORT, deviceScaleFactor }: Screen = {},
): Promise<VSCodeWindow> {
  const browser = await chromium.launch({
    executablePath,
    env: profile.env,
    args: [LOOPBACK_ONLY, '--disable-gpu', '--disable-quic'],
    timeout: START_TIMEOUT_MS,
  });
  const context = await browser.newContext({
    viewport,
    deviceScaleFactor,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await context.request.post(`${server.origin}/login`, {
    form: { password: server.password },
    maxRedirects: 0,
    timeout: START_TIMEOUT_MS,
  });
  return { page: await context.newPage(), close: () => browser.close().finally(() => server.stop()) };
}

export async function openDesktop(
  executablePath: string,
  args: string[],
  profile: Profile,
  { viewport = DEFAULT_VIEWPORT, deviceScaleFactor = 1 }: Screen,
): Promise<VSCodeWindow> {
  await ensureDisplay();
  const defined = Object.entries(profile.env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const app = await _electron.launch({
    executablePath,
    env: Object.fromEntries(defined),
    args: [
      ...profile.args,
      ...QUIET_ARGS,
      LOOPBACK_ONLY,
      '--no-sandbox',
      '--disable-gpu-sandbox',
      `--force-device-scale-factor=${deviceScaleFactor}`,
      ...args,
    ],
    timeout: START_TIMEOUT_MS,
  });
  const page = await app.firstWindow({ timeout: START_TIMEOUT_MS });
  await page.setViewportSize(viewport);
  return { page, close: () => app.close() };
}
