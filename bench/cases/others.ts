// Two other readers of Claude Code logs, for scale. They do other jobs: one adds up tokens, one writes a page of HTML.
import { spawnSync } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { CACHE, generated } from '../files';
import { bareEnvironment, median, medianRatio, runBaseline } from '../measure';
import { duration, megabytes, type Row, times } from '../table';

const FOLDER = path.join(CACHE, 'others');
const LOG = path.join(FOLDER, 'config', 'projects', 'demo', 'x.jsonl');
/** GNU time, since one of them is a native program. */
const TIME = '/usr/bin/time';
const PAIRS = 3;
const PROGRAMS = [
  { name: 'ccusage', version: '20.0.24', args: ['claude', 'session', '--offline', '--json'] },
  { name: 'claude-replay', version: '0.9.0', args: [LOG, '-o', path.join(FOLDER, 'out.html')] },
];

function install(): void {
  mkdirSync(FOLDER, { recursive: true });
  const packages = PROGRAMS.map(({ name, version }) => `${name}@${version}`);
  const { status } = spawnSync('npm', ['install', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', ...packages], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  if (status !== 0) throw new Error(`npm could not install ${packages.join(' and ')}.`);
}

function run(name: string, args: string[]): { ms: number; peakBytes: number } {
  const report = path.join(FOLDER, 'peak.txt');
  const command = ['-f', '%M', '-o', report, path.join(FOLDER, 'node_modules', '.bin', name), ...args];
  const env = { ...bareEnvironment(), CLAUDE_CONFIG_DIR: path.join(FOLDER, 'config') };
  const start = performance.now();
  const { status, stderr } = spawnSync(TIME, command, { cwd: FOLDER, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${name} failed: ${stderr.toString().slice(0, 300)}`);
  return { ms, peakBytes: Number(readFileSync(report, 'utf8')) * 1024 };
}

export function* others(): Iterable<Row> {
  if (process.platform !== 'linux' || !existsSync(TIME)) throw new Error(`This case needs Linux, with ${TIME}.`);
  install();
  rmSync(LOG, { force: true });
  mkdirSync(path.dirname(LOG), { recursive: true });
  linkSync(generated('claude-100mb.jsonl'), LOG);
  for (const { name, version, args } of PROGRAMS) {
    const pairs = Array.from({ length: PAIRS }, () => ({ baseMs: runBaseline(LOG).ms, ...run(name, args) }));
    const all = (field: keyof (typeof pairs)[number]): number[] => pairs.map((pair) => pair[field]);
    const ratio = medianRatio(all('ms'), all('baseMs'));
    yield {
      name: `${name} ${version}, 100 MB Claude Code log`,
      measured: `${times(ratio)} (${duration(median(all('ms')))}); ${megabytes(Math.max(...all('peakBytes')))}`,
    };
  }
}
