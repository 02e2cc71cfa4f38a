import { cpSync } from 'node:fs';
import path from 'node:path';
import { build } from '../../../scripts/lib/checkout';
import { startCodeServer } from '../../../scripts/vscode/code-server';
import { installCheckout, installVsix } from '../../../scripts/vscode/extension-files';
import { getChromium, getVSCode, type VSCode } from '../../../scripts/vscode/install';
import { Profile, type Settings } from '../../../scripts/vscode/profile';
import { openBrowser, openDesktop, START_TIMEOUT_MS, type Screen, type VSCodeWindow } from './windows';
import { THEMES, Workbench, type Theme } from './workbench';

export interface LaunchOptions extends Screen {
  /** The workspace. By default, a scratch folder that holds a copy of `samples/`. */
  folder?: string;
  /** A package to install. By default the checkout is built and copied in, which is quicker. */
  vsix?: string;
  /** Copies `dist/` in as it stands. */
  isBuilt?: boolean;
  /** The folders of extensions to install beside this one. */
  otherExtensions?: string[];
  settings?: Settings;
  theme?: Theme;
  /** `false` opens the folder in Restricted Mode. */
  trusted?: boolean;
}

/** Starts a real VS Code with the extension, a scratch profile and a scratch home. Call `close()` on the result. */
export async function launchWorkbench(options: LaunchOptions = {}): Promise<Workbench> {
  const vscode = await getVSCode();
  const profile = Profile.temporary();
  const folder = options.folder ? path.resolve(options.folder) : profile.createWorkspace();
  const settings = {
    'workbench.colorTheme': THEMES[options.theme ?? 'dark'].name,
    // VS Code focuses a new webview at a moment that it doesn't tell, which would close the palette.
    'workbench.quickOpen.closeOnFocusLost': false,
    ...options.settings,
  };
  profile.writeSettings(settings);

  // First, since installing a package writes the list of extensions.
  for (const other of options.otherExtensions ?? []) {
    cpSync(other, path.join(profile.extensions, path.basename(other)), { recursive: true });
  }
  if (options.vsix) {
    installVsix(vscode, profile, options.vsix);
  } else {
    if (!options.isBuilt) build();
    installCheckout(profile);
  }

  const window = await openWindow(vscode, profile, folder, options);
  const workbench = new Workbench(window, folder, profile.home, (changed) =>
    vscode.kind === 'desktop'
      ? profile.writeSettings({ ...settings, ...changed })
      : profile.writeRemoteSettings(changed),
  );
  try {
    await workbench.ready();
  } catch (error) {
    await workbench.close();
    throw error;
  }
  return workbench;
}

async function openWindow(
  vscode: VSCode,
  profile: Profile,
  folder: string,
  { trusted = true, ...screen }: LaunchOptions,
): Promise<VSCodeWindow> {
  if (vscode.kind === 'desktop') {
    return openDesktop(vscode.executable, [...(trusted ? ['--disable-workspace-trust'] : []), folder], profile, screen);
  }
  const chromium = getChromium();
  const server = await startCodeServer(vscode.prefix, profile, trusted);
  const window = await openBrowser(chromium, server, profile, screen);
  await window.page.goto(server.url(folder), { timeout: START_TIMEOUT_MS });
  return window;
}
