import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { atExit } from '../lib/cleanup';
import type { Profile } from './profile';

const START_TIMEOUT_MS = 120_000;

export interface CodeServer {
  origin: string;
  password: string;
  /** The address of a window on `folder`. `paths` is VS Code's start-up payload, such as `{ openFile }`. */
  url(folder: string, paths?: Record<string, string>): string;
  stop(): void;
}

export function codeServerCommand(prefix: string, profile: Profile): [string, ...string[]] {
  // Not bin/code-server: it takes node from PATH, and under Node 20 no extension ever activates.
  return [
    path.join(prefix, 'bin/node'),
    path.join(prefix, 'share/code-server/out/node/entry.js'),
    `--config=${path.join(profile.folder, 'code-server.yaml')}`,
    ...profile.args,
  ];
}

/** Serves VS Code on a free loopback port. It always has a password, because it offers a terminal. */
export async function startCodeServer(prefix: string, profile: Profile, trusted = true): Promise<CodeServer> {
  const password = randomBytes(12).toString('hex');
  const [node, ...args] = codeServerCommand(prefix, profile);
  args.push('--bind-addr=127.0.0.1:0', '--auth=password', '--disable-proxy');
  args.push('--disable-telemetry', '--disable-update-check', '--disable-getting-started-override');
  if (trusted) args.push('--disable-workspace-trust');

  // Its own process group, so that one signal also ends the extension host and the file watcher.
  const server = spawn(node, args, {
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...profile.env, PASSWORD: password, EXTENSIONS_GALLERY: '{}' },
  });
  const stop = atExit(() => {
    try {
      if (server.pid) process.kill(-server.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  });

  let output = '';
  let timer: NodeJS.Timeout | undefined;
  const origin = await new Promise<string>((resolve, reject) => {
    const fail = (): void => {
      stop();
      reject(new Error(`code-server in ${prefix} did not start. Delete that folder to reinstall it.\n${output}`));
    };
    const read = (data: Buffer): void => {
      output = (output + data.toString()).slice(-10_000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.once('error', fail).once('exit', fail);
    timer = setTimeout(fail, START_TIMEOUT_MS);
  }).finally(() => clearTimeout(timer));

  const remote = (file: string): string => `vscode-remote://${new URL(origin).host}${pathToFileURL(file).pathname}`;
  const url = (folder: string, paths: Record<string, string> = {}): string => {
    const payload = Object.entries(paths).map(([key, file]) => [key, remote(file)]);
    const query = payload.length > 0 ? `&payload=${encodeURIComponent(JSON.stringify(payload))}` : '';
    return `${origin}/?folder=${encodeURIComponent(folder)}${query}`;
  };
  return { origin, password, url, stop };
}
