import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const ROOT = join(import.meta.dirname, '../..');

export interface CliRun {
  status: number | null;
  stdout: string;
  stderr: string;
}

let bundle: string | undefined;

/** Bundled from the source, so that a stale `dist` can't pass a test. */
function bundled(): string {
  if (bundle) return bundle;
  bundle = join(ROOT, `.cache/cli-${process.env.VITEST_POOL_ID ?? 0}.cjs`);
  buildSync({
    entryPoints: [join(ROOT, 'src/cli/main.ts')],
    outfile: bundle,
    bundle: true,
    platform: 'node',
    external: ['@modelcontextprotocol/server'],
    supported: { 'dynamic-import': false },
    mainFields: ['module', 'main'],
  });
  return bundle;
}

/** Runs `agent-trace` in the project's root, with its output piped. A variable set to `undefined` is removed. */
export function cli(args: string[], input?: string | Buffer, variables: NodeJS.ProcessEnv = {}): CliRun {
  const { status, stdout, stderr } = spawnSync(process.execPath, [bundled(), ...args], {
    cwd: ROOT,
    env: { ...process.env, ...variables },
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr };
}

/** The arguments with which Node runs `agent-trace`, for a test that must hold the process itself. */
export function cliArguments(args: string[]): string[] {
  return [bundled(), ...args];
}
