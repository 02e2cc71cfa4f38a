import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { root } from '../scripts/lib/checkout';
import { CACHE } from './files';

export interface Run {
  ms: number;
  cpuMs: number;
  peakBytes: number;
}

export const CLI = path.join(root, 'dist', 'cli.js');

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/** Of the pairs that were measured side by side, so that a slow minute slows both. */
export function medianRatio(values: readonly number[], bases: readonly number[]): number {
  return median(values.map((value, index) => value / (bases[index] ?? NaN)));
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A script of `programs/` as CommonJS, which needs no loader. */
export function bundled(name: string, folder = CACHE): string {
  const outfile = path.join(folder, `${name}.js`);
  buildSync({
    entryPoints: [path.join(__dirname, 'programs', `${name}.ts`)],
    outfile,
    platform: 'node',
    format: 'cjs',
  });
  return outfile;
}

/** A scratch home, and none of the variables that add to Node's start and so would flatter a ratio. */
export function bareEnvironment(): NodeJS.ProcessEnv {
  const home = path.join(CACHE, 'home');
  mkdirSync(home, { recursive: true });
  return { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: home, USERPROFILE: home };
}

let usageReporter: string | undefined;

/** Runs Node from its start to its exit. A program that fails has not done the work, so that throws. */
export function runNode(...args: string[]): Run {
  usageReporter ??= bundled('report-usage');
  const start = performance.now();
  const { status, signal, output } = spawnSync(process.execPath, ['--require', usageReporter, ...args], {
    env: bareEnvironment(),
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const ms = performance.now() - start;
  const [, stdout, stderr, usage] = output;
  if (status !== 0)
    throw new Error(`${args.join(' ')} ended with ${signal ?? status}: ${(stderr || stdout)?.slice(0, 300)}`);
  return { ms, ...(JSON.parse(usage ?? '') as Omit<Run, 'ms'>) };
}

export function runBaseline(file: string): Run {
  return runNode(
    path.join(__dirname, 'programs', file.endsWith('.jsonl') ? 'parse-lines.mjs' : 'parse-whole.mjs'),
    file,
  );
}

/** The files are healthy, so with `--strict` a rule that fails, or a false alarm, stops the benchmark. */
export function runCheck(file: string): Run {
  return runNode(CLI, 'check', '--strict', file);
}
