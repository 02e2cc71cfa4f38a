import { spawnSync } from 'node:child_process';
import path from 'node:path';

export const root = path.resolve(__dirname, '../..');

/** Runs a program in the checkout with its output shown, and says whether it succeeded. */
export function run(program: string, args: string[]): boolean {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit' }).status === 0;
}

export function build(...targets: string[]): void {
  if (!run(process.execPath, ['scripts/build.mjs', ...targets])) throw new Error('The build failed.');
}

/** Runs a script's body; a failure is its message and exit code 1, with no stack to bury the advice in it. */
export function runScript(body: () => Promise<void>): void {
  body().catch((error: unknown) => {
    console.error(`\n${error instanceof Error ? error.message : String(error)}`);
    process.exit(1);
  });
}
