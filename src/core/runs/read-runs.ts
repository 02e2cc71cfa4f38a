// Files to rows, before any folding. What one file gives depends on no other's, so it can be cached.
import { createHash } from 'node:crypto';
import { findConfig } from '../config/discovery';
import type { ConfigOptions } from '../config/read';
import { eachRun } from '../session/each-run';
import type { ReadOptions } from '../session/read-trace';
import { readRange } from '../source/bytes';
import { stat } from '../source/disk';
import type { SourceFile } from '../source/file';
import type { Inspection } from '../views/inspection';
import { type FoundFile, readFiles, tryReading, type Unread } from './files';
import { type History, historyOf, keyOf, stepsOf } from './history';
import { ledgerOf } from './ledger';
import type { Job, PoolOptions } from './pool';
import { answerOf, matchersOf } from './question';
import { rowOf, spotOf } from './row-of';
import type { RunQuestion, RunRow } from './table/row';

export type RunSettings = Pick<ReadOptions, keyof ConfigOptions | 'linked' | 'roots'> & RunQuestion;

export interface ReadRun {
  row: RunRow;
  history: History;
  /** Only for a session that another could repeat a part of. */
  ledger: string | null;
}

export interface TraceFile {
  kind: 'trace';
  runs: ReadRun[];
  /** The files of its sub-agents, which are no runs of their own. */
  linked: string[];
  config: string | null;
}

/** It holds until the file, or a trace's `linked` or `config` file, changes, or a sub-agent's missing log turns up. */
export type FileRuns = { path: string } & (TraceFile | Unread);

const HASHED_BYTES = 2 ** 20;

/** Without white space, so that a copy with other indents or line ends has the same. */
function hashOfFile({ bytes }: SourceFile): string {
  const hash = createHash('sha1');
  for (let start = 0; start < bytes.size; start += HASHED_BYTES) {
    const text = readRange(bytes, start, start + HASHED_BYTES).toString('latin1');
    hash.update(text.replace(/[ \t\r\n]+|^\xef\xbb\xbf/g, ''), 'latin1');
  }
  return hash.digest('base64');
}

/** An export of spans also holds traces of web requests and the like. */
function holdsAgent({ trace }: Inspection): boolean {
  return (
    trace.traceId === null || trace.events.some(({ kind }) => kind !== 'step' && kind !== 'note' && kind !== 'fold')
  );
}

async function readTraceFile(path: string, settings: RunSettings, signal?: AbortSignal): Promise<TraceFile> {
  const modifiedMs = stat(path).mtimeMs;
  const runs: ReadRun[] = [];
  const linked = new Set<string>();
  let fileHash: string | undefined;
  for await (const inspection of eachRun({ path }, { ...settings, signal })) {
    const { trace } = inspection;
    const [file, ...others] = trace.files;
    for (const other of others) linked.add(other.path);
    if (!file || !holdsAgent(inspection)) continue;
    const steps = stepsOf(trace);
    const history = historyOf(trace, steps, () => (fileHash ??= hashOfFile(file)));
    const row = await rowOf(inspection, steps, { key: keyOf(history, trace.traceId), path, modifiedMs });
    const answer = await answerOf(trace, settings);
    if (answer !== undefined) row.match = answer && spotOf(trace, answer);
    const mayBeForked = history.firstUnique !== null && trace.traceId === null;
    runs.push({ row, history, ledger: mayBeForked ? ledgerOf(inspection, steps, row) : null });
  }
  const config = settings.configPath ?? findConfig(path, settings.workspaceRoot);
  return { kind: 'trace', runs, linked: [...linked], config };
}

export const RUNS_JOB: Job<FoundFile, RunSettings, FileRuns> = {
  name: 'runs',
  run: (file, settings, signal) => tryReading(file, settings, () => readTraceFile(file.path, settings, signal)),
};

/** As `readFiles` does. It throws at once for a question whose pattern is invalid. */
export function readRuns(
  files: readonly FoundFile[],
  settings: RunSettings = {},
  options: PoolOptions = {},
): AsyncIterable<{ file: FileRuns; done: number }> {
  matchersOf(settings);
  return readFiles(RUNS_JOB, files, settings, options);
}
