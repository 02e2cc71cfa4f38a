// Reading a folder of many traces: on two cores against one, and a larger folder against a smaller.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { currentFolder, MB } from '../files';
import { claudeCodeLog } from '../generators/claude-code';
import { codexLog } from '../generators/codex';
import { CLI, median, type Run, runNode } from '../measure';
import { duration, megabytes, range, type Row, times } from '../table';

export const TRACES = 5000;
const MIN_SPEEDUP = 1.6;
const MAX_MB = 400;
const PAIRS = 3;
/** In kilobytes, after the published logs: most are short, and the mean is near 200. */
const SIZES = [20, 30, 40, 60, 80, 100, 140, 200, 400, 900];
const CALL_ID = /"(toolu|msg|call)_(?=\w{20,}")/g;

/** A fifth are Codex's. Each has ids of its own, so none is a copy of another. */
export function manyTraces(): string {
  const folder = join(currentFolder(), `traces-${TRACES}`);
  if (existsSync(folder)) return folder;
  console.error(`Generating ${folder}`);
  const originals = Array.from({ length: 5 * SIZES.length }, (_, seed) =>
    [...(seed < SIZES.length ? codexLog : claudeCodeLog)((SIZES[seed % SIZES.length] ?? 0) * 1000, seed + 1)].join(''),
  );
  for (let index = 0; index < TRACES; index++) {
    const project = join(`${folder}.part`, `project-${index % 23}`);
    mkdirSync(project, { recursive: true });
    const log = originals[index % originals.length]?.replace(CALL_ID, `"$1_${index}x`) ?? '';
    writeFileSync(join(project, `${index}.jsonl`), log, { flush: true });
  }
  renameSync(`${folder}.part`, folder);
  return folder;
}

/** Node's own helper threads are held to those cores too. It needs Linux, whose programs inherit their cores. */
function onCores(cores: string, work: () => Run): Run {
  const taskset = (...args: string[]): string => {
    const { status, stdout } = spawnSync('taskset', ['-cp', ...args, String(process.pid)], { encoding: 'utf8' });
    if (status !== 0) throw new Error('This case needs `taskset`, and the cores 0 and 1.');
    return stdout.trim().split(' ').at(-1) ?? '';
  };
  const before = taskset();
  taskset(cores);
  try {
    return work();
  } finally {
    taskset(before);
  }
}

function speedup(name: string, ...args: string[]): Row {
  const run = (cores: string): Run => onCores(cores, () => runNode(CLI, ...args));
  const pairs = Array.from({ length: PAIRS }, () => ({ one: run('0'), two: run('0,1') }));
  const [one, two] = [pairs.map((pair) => pair.one.ms), pairs.map((pair) => pair.two.ms)];
  const ratios = pairs.map((pair) => pair.one.ms / pair.two.ms);
  const ratio = median(ratios);
  const peakBytes = Math.max(...pairs.map((pair) => pair.two.peakBytes));
  return {
    name: `\`${name}\`, ${TRACES.toLocaleString('en')} logs, two cores against one`,
    measured: `${times(ratio)} as fast (${range(ratios, times)}; ${duration(median(two))} against ${duration(median(one))}); ${megabytes(peakBytes)}`,
    target: { text: `${MIN_SPEEDUP}×; ${MAX_MB} MB`, isMet: ratio >= MIN_SPEEDUP && peakBytes <= MAX_MB * MB },
  };
}

/** Each log starts a sub-agent, whose file is looked for among the folder's names. */
function flatCodexFolder(parent: string, count: number): string {
  const folder = join(parent, String(count));
  const threadId = (index: number): string => `019dbc03-79de-7d53-8196-${String(index).padStart(12, '0')}`;
  const item = (payload: object): string => `${JSON.stringify({ type: 'response_item', payload })}\n`;
  const log = [...codexLog(2000)].join('');
  mkdirSync(folder);
  for (let index = 0; index < count; index++) {
    const output = JSON.stringify({ agent_id: threadId(count + index) });
    const spawn =
      item({ type: 'function_call', name: 'spawn_agent', call_id: 'spawn', arguments: '{"message":"Look."}' }) +
      item({ type: 'function_call_output', call_id: 'spawn', output });
    writeFileSync(join(folder, `rollout-2026-01-05T00-00-00-${threadId(index)}.jsonl`), log + spawn);
  }
  return folder;
}

function flatFolderRow(scratch: string): Row {
  const [few, many] = [flatCodexFolder(scratch, 450), flatCodexFolder(scratch, 4500)];
  const check = (folder: string): number => runNode(CLI, 'check', '--jobs', '1', folder).ms;
  const pairs = Array.from({ length: PAIRS }, () => ({ few: check(few), many: check(many) }));
  const ratios = pairs.map((pair) => pair.many / pair.few);
  const timeOf = (side: 'few' | 'many'): string => duration(median(pairs.map((pair) => pair[side])));
  return {
    name: '`check` on one thread, a flat folder of 4,500 Codex logs against 450',
    measured: `${times(median(ratios))} (${range(ratios, times)}; ${timeOf('many')} against ${timeOf('few')})`,
    target: { text: '10×', isMet: median(ratios) <= 10 },
  };
}

export function* many(): Iterable<Row> {
  if (availableParallelism() < 2) throw new Error('This case needs two cores.');
  const folder = manyTraces();
  const scratch = mkdtempSync(join(tmpdir(), 'agent-trace-bench-'));
  try {
    yield speedup('check', 'check', '--strict', folder);
    yield speedup('runs', 'runs', folder, '--group-by', 'model');
    yield speedup('tables', 'tables', folder, '-o', scratch);
    yield flatFolderRow(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
