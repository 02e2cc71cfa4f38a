import { spawn } from 'node:child_process';
import { atExit } from '../lib/cleanup';
import { getXvfb } from './install';

/** Keeps a first start free of welcome pages and of prompts from the system's keychain. */
export const QUIET_ARGS = [
  '--skip-welcome',
  '--skip-release-notes',
  '--disable-updates',
  '--disable-telemetry',
  '--use-inmemory-secretstorage',
  '--use-mock-keychain',
];

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Where there is no display, starts a virtual one for the life of this process. */
export async function ensureDisplay(): Promise<void> {
  if (hasDisplay()) return;
  const xvfb = spawn(getXvfb(), ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  atExit(() => xvfb.kill());
  const display = await new Promise<string>((resolve, reject) => {
    xvfb.stdout.once('data', (data: Buffer) => resolve(data.toString().trim()));
    xvfb.once('error', reject).once('exit', () => reject(new Error('Xvfb did not start.')));
  });
  process.env.DISPLAY = `:${display}`;
  xvfb.stdout.destroy();
  xvfb.unref();
}

/** On Windows, VS Code's command line is a batch file, which only a shell can start. */
export function shellSafe(command: string[]): { program: string; args: string[]; shell: boolean } {
  const shell = /\.(cmd|bat)$/i.test(command[0] ?? '');
  const [program = '', ...args] = shell ? command.map((word) => `"${word}"`) : command;
  return { program, args, shell };
}
