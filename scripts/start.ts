// Usage: npm start [-- FILE or FOLDER]
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { build, root, runScript } from './lib/checkout';
import { startCodeServer } from './vscode/code-server';
import { hasDisplay, QUIET_ARGS, shellSafe } from './vscode/desktop';
import { installCheckout } from './vscode/extension-files';
import { cacheFolder, getCodeServer, getVSCode, onPath } from './vscode/install';
import { Profile } from './vscode/profile';

/** VS Code for macOS is not on PATH until its user asks for that. */
const MACOS_CLI = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

interface Target {
  folder: string;
  file?: string;
}

function targetOf(argument: string | undefined): Target {
  if (argument === undefined) return { folder: path.join(root, 'samples') };
  // npm runs scripts in the root; INIT_CWD is where the user typed the command.
  const given = path.resolve(process.env.INIT_CWD ?? '.', argument);
  if (!existsSync(given)) throw new Error(`${given} does not exist.`);
  return statSync(given).isDirectory() ? { folder: given } : { folder: path.dirname(given), file: given };
}

function usersOwnVSCode(): string | null {
  if (process.env.AGENT_TRACE_VSCODE) return null;
  return onPath('code') ?? onPath('code-insiders') ?? (existsSync(MACOS_CLI) ? MACOS_CLI : null);
}

function openOnDesktop(executable: string, { folder, file }: Target, extraArgs: string[] = []): void {
  // Not a temporary profile: the `code` command returns while its window is still open.
  const profile = new Profile(path.join(cacheFolder(), 'demo'));
  profile.writeSettings();
  console.log(`Opening ${file ?? folder} in ${executable}`);
  const { program, args, shell } = shellSafe([
    executable,
    ...profile.args,
    ...QUIET_ARGS,
    ...extraArgs,
    `--extensionDevelopmentPath=${root}`,
    folder,
    ...(file ? [file] : []),
  ]);
  const { status } = spawnSync(program, args, { shell, env: profile.env, stdio: 'inherit' });
  if (status !== 0) throw new Error(`${executable} failed. Set AGENT_TRACE_VSCODE to use another VS Code.`);
}

async function serve(prefix: string, { folder, file }: Target): Promise<void> {
  const profile = Profile.temporary();
  profile.writeSettings();
  installCheckout(profile);
  const server = await startCodeServer(prefix, profile);
  console.log(`
VS Code is running with Agent Trace Inspector. Press Ctrl+C to stop it.

  Address:  ${server.url(folder, file ? { openFile: file } : {})}
  Password: ${server.password}
`);
}

runScript(async () => {
  const target = targetOf(process.argv[2]);
  build();

  // With no display, only a browser can show VS Code.
  if (!hasDisplay()) return serve(getCodeServer(), target);

  // Chromium's sandbox refuses root, and on Linux it needs a helper that only an installer can set up.
  const own = usersOwnVSCode();
  if (own) return openOnDesktop(own, target, process.getuid?.() === 0 ? ['--no-sandbox'] : []);
  const vscode = await getVSCode();
  if (vscode.kind === 'code-server') return serve(vscode.prefix, target);
  openOnDesktop(vscode.executable, target, process.platform === 'linux' ? ['--no-sandbox'] : []);
});
