// Finds or installs the programs that the demo and the tests need. Each install is announced; each failure says what to do.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import which from 'which';
import { run } from '../lib/checkout';

export const VSCODE_VERSION = process.env.AGENT_TRACE_VSCODE_VERSION ?? '1.114.0';
/** The same VS Code, served to a browser. Later builds refuse the URL payload that starts extension tests. */
const CODE_SERVER_VERSION = '4.114.0';

export type VSCode = { kind: 'desktop'; executable: string } | { kind: 'code-server'; prefix: string };

/** Outside the checkout, so that every clone shares one download. */
export function cacheFolder(): string {
  const { AGENT_TRACE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = path.join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  const folder = AGENT_TRACE_CACHE ?? path.join(XDG_CACHE_HOME ?? LOCALAPPDATA ?? usual, 'agent-trace-inspector');
  mkdirSync(folder, { recursive: true });
  return path.resolve(folder);
}

export async function getVSCode(): Promise<VSCode> {
  const chosen = programFromEnvironment('AGENT_TRACE_VSCODE');
  if (chosen) return { kind: 'desktop', executable: chosen };

  // An installed code-server means that the download has failed here before.
  if (!existsSync(codeServerMark())) {
    const cachePath = cacheFolder();
    try {
      console.log(`Getting VS Code ${VSCODE_VERSION} through @vscode/test-electron, in ${cachePath}`);
      return { kind: 'desktop', executable: await downloadAndUnzipVSCode({ version: VSCODE_VERSION, cachePath }) };
    } catch (error) {
      console.log(`The download failed: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
  return { kind: 'code-server', prefix: getCodeServer() };
}

/** Returns the folder of the conda environment that holds code-server. */
export function getCodeServer(): string {
  const mark = codeServerMark();
  const prefix = path.dirname(mark);
  if (existsSync(mark)) return prefix;
  if (!installCodeServer(prefix)) {
    throw new Error(`Could not get VS Code. Do one of these, then run this again:
  - on Linux or macOS, put micromamba on PATH, so that code-server can come from conda-forge;
  - on a machine with a display, allow access to update.code.visualstudio.com,
    or set AGENT_TRACE_VSCODE to the executable of a desktop VS Code.`);
  }
  writeFileSync(mark, '');
  return prefix;
}

/** The browser that shows code-server. Desktop VS Code brings its own. */
export function getChromium(): string {
  const find = (): string | null =>
    existsSync(chromium.executablePath()) ? chromium.executablePath() : onPath('chromium');

  let executable = programFromEnvironment('AGENT_TRACE_CHROMIUM') ?? find();
  if (!executable) {
    console.log("Installing Playwright's Chromium");
    const cli = require.resolve('@playwright/test/cli');
    if (!run(process.execPath, [cli, 'install', '--no-shell', 'chromium'])) installDebianPackage('chromium');
    executable = find();
  }
  if (!executable) {
    throw new Error(`Could not get Chromium. Do one of these, then run this again:
  - npx playwright install chromium
  - sudo apt-get install chromium
  - set AGENT_TRACE_CHROMIUM to the executable of a Chromium or Chrome.`);
  }
  return executable;
}

export function getXvfb(): string {
  if (!onPath('Xvfb')) installDebianPackage('xvfb');
  const executable = onPath('Xvfb');
  if (!executable) throw new Error('VS Code needs a display. Set DISPLAY, or run: sudo apt-get install xvfb');
  return executable;
}

export function onPath(program: string): string | null {
  return which.sync(program, { nothrow: true });
}

function programFromEnvironment(variable: string): string | undefined {
  const file = process.env[variable];
  if (file && !existsSync(file)) throw new Error(`${variable} names ${file}, which does not exist.`);
  return file ? path.resolve(file) : undefined;
}

/** Written last, so an interrupted install is done again. */
function codeServerMark(): string {
  return path.join(cacheFolder(), `code-server-${CODE_SERVER_VERSION}`, 'is-complete');
}

function installCodeServer(prefix: string): boolean {
  const micromamba = onPath('micromamba');
  if (!micromamba) return false;
  console.log(`Installing code-server ${CODE_SERVER_VERSION} from conda-forge, in ${prefix}`);
  const source = ['--override-channels', '-c', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`];
  return run(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source]);
}

function installDebianPackage(name: string): void {
  if (!onPath('apt-get')) return;
  console.log(`Installing the system package ${name} with apt-get`);
  const aptGet = (...args: string[]): boolean => {
    const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    // -n: never stop at a password prompt. The caller's message gives the command to run by hand.
    return process.getuid?.() === 0 ? run('env', command) : run('sudo', ['-n', 'env', ...command]);
  };
  aptGet('update');
  aptGet('install', '--yes', '--no-install-recommends', name);
}
