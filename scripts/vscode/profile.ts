import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { root } from '../lib/checkout';
import { atExit } from '../lib/cleanup';

export type Settings = Record<string, unknown>;

const QUIET_SETTINGS: Settings = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  // code-server saves automatically, desktop VS Code does not.
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  // Native dialogs and menus are out of a browser driver's reach.
  'files.simpleDialog.enable': true,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

/** Variables that would lead to the user's own agent logs, settings or running VS Code. */
const PERSONAL_VARIABLE =
  /^(VSCODE|ELECTRON|CODE_SERVER|CLAUDE|CLAUX|CODEX|COPILOT|GEMINI|OPENCODE|PI)_|^XDG_.*_HOME$|^(PORT|HASHED_PASSWORD)$/;

/** A folder with all that one VS Code reads and writes, so that it never meets the user's own files. */
export class Profile {
  readonly home: string;
  readonly userData: string;
  readonly extensions: string;

  constructor(readonly folder: string) {
    this.home = path.join(folder, 'home');
    this.userData = path.join(folder, 'data');
    this.extensions = path.join(folder, 'extensions');
    for (const part of [
      this.home,
      this.extensions,
      ...['User', 'Machine'].map((name) => path.join(this.userData, name)),
    ]) {
      mkdirSync(part, { recursive: true });
    }
  }

  /** A new profile that is deleted when this process ends. */
  static temporary(): Profile {
    const folder = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'agent-trace-')));
    atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    return new Profile(folder);
  }

  get args(): string[] {
    return [`--user-data-dir=${this.userData}`, `--extensions-dir=${this.extensions}`];
  }

  /** Removed variables are present as `undefined`, so they stay removed when merged over `process.env`. */
  get env(): NodeJS.ProcessEnv {
    const inherited = Object.entries(process.env).map(
      ([name, value]) => [name, PERSONAL_VARIABLE.test(name) ? undefined : value] as const,
    );
    return {
      XAUTHORITY: path.join(homedir(), '.Xauthority'),
      ...Object.fromEntries(inherited),
      HOME: this.home,
      USERPROFILE: this.home,
      APPDATA: path.join(this.home, 'AppData', 'Roaming'),
      LOCALAPPDATA: path.join(this.home, 'AppData', 'Local'),
    };
  }

  writeSettings(settings: Settings = {}): void {
    const json = JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2);
    writeFileSync(path.join(this.userData, 'User', 'settings.json'), json);
  }

  /** code-server reads user settings once, but watches these, which rank above them. */
  writeRemoteSettings(settings: Settings): void {
    writeFileSync(path.join(this.userData, 'Machine', 'settings.json'), JSON.stringify(settings, null, 2));
  }

  /** A workspace folder holding a copy of `samples/`, free to be edited. */
  createWorkspace(): string {
    const workspace = path.join(this.folder, 'workspace');
    cpSync(path.join(root, 'samples'), path.join(workspace, 'samples'), { recursive: true });
    return workspace;
  }
}
