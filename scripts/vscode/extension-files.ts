// The two ways to get the extension into a profile: as a real package, or as a quick copy of the same files.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { root } from '../lib/checkout';
import { baseUrlsOf, withoutRelativeLinks } from '../lib/extension-page';
import { codeServerCommand } from './code-server';
import { shellSafe } from './desktop';
import type { VSCode } from './install';
import type { Profile } from './profile';

function writePlainPage(): { readmePath: string } {
  const readmePath = '.cache/README.md';
  mkdirSync(path.join(root, '.cache'), { recursive: true });
  writeFileSync(path.join(root, readmePath), withoutRelativeLinks(readFileSync(path.join(root, 'README.md'), 'utf8')));
  return { readmePath };
}

/** Makes a release build and packages it, by default in the root of the checkout. */
export async function packageVsix(packagePath?: string): Promise<void> {
  // Slow to load, and most callers of this module never package.
  const { createVSIX } = await import('@vscode/vsce');
  const remote = spawnSync('git', ['remote', 'get-url', 'origin'], { cwd: root, encoding: 'utf8' });
  const page = baseUrlsOf(remote.status === 0 ? remote.stdout.trim() : '') ?? writePlainPage();
  await createVSIX({
    cwd: root,
    packagePath,
    useYarn: false,
    dependencies: false,
    allowMissingRepository: true,
    ...page,
  });
}

export function installVsix(vscode: VSCode, profile: Profile, vsix: string): void {
  const cli =
    vscode.kind === 'desktop'
      ? [resolveCliPathFromVSCodeExecutablePath(vscode.executable), ...profile.args]
      : codeServerCommand(vscode.prefix, profile);
  const { program, args, shell } = shellSafe([...cli, '--install-extension', vsix]);
  const result = spawnSync(program, args, { shell, env: profile.env, encoding: 'utf8' });
  if (result.status !== 0) {
    throw new Error(`Could not install ${vsix}:\n${result.error?.message ?? result.stdout + result.stderr}`);
  }
}

/** Copies the files and folders that `.vscodeignore` names. Not a link: VS Code writes into an installed extension's manifest. */
export function installCheckout(profile: Profile): void {
  const allowList = readFileSync(path.join(root, '.vscodeignore'), 'utf8').match(/(?<=^!)[^/\s]+/gm) ?? [];
  for (const name of new Set(allowList.filter((name) => existsSync(path.join(root, name))))) {
    cpSync(path.join(root, name), path.join(profile.extensions, 'agent-trace-inspector', name), { recursive: true });
  }
}
