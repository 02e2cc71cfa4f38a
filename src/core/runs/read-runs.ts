// Files to rows, before any folding. What one file gives depends on no other's, so it can be cached.
import { findConfig } from '../config/discovery';
import type { ConfigOptions } from '../config/read';
import { eachRun } from '../session/each-run';
import type { ReadOptions } from '../session/read-trace';
import { stat } from '../source/disk';
import type { SourceFile } from '../source/file';
import type { Inspection } from '../views/inspection';
import { type FoundFile, readFiles, tryReading, type Unread } from './files';
import { type FileHashes, hashFile, keyFrom } from './folding/hashes';
import { type History, historyOf, identityOf, type Step, stepsOf } from './folding/history';
import { ledgerOf } from './folding/ledger';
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
  hashes: FileHashes;
  /** The files of its sub-agents, which are no runs of their own. */
  linked: string[];
  config: string | null;
}

/** It holds until the file, or a trace's `linked` or `config` file, changes, or a sub-agent's missing log turns up. */
export type FileRuns = { path: string } & (TraceFile | Unread);

/** How much of a file must be hashed to know its copies and checkpoints: up to where a whole unique step tells them. */
function bytesToHash(file: SourceFile, steps: readonly Step[], { firstUnique }: History, isAlone: boolean): number {
  if (firstUnique === null) return file.bytes.size;
  if (!isAlone) return 0;
  const next = steps.find(({ lead }, index) => index > firstUnique && lead.ref.file === file);
  return next ? next.lead.ref.start + 1 : file.bytes.size;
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
  let hashes: FileHashes = { earlier: '', whole: null };
  for await (const inspection of eachRun({ path }, { ...settings, signal })) {
    const { trace } = inspection;
    const [file, ...others] = trace.files;
    for (const other of others) linked.add(other.path);
    if (!file || !holdsAgent(inspection)) continue;
    const steps = stepsOf(trace);
    const history = historyOf(trace, steps);
    if (hashes.whole === null) hashes = hashFile(file.bytes, bytesToHash(file, steps, history, trace.traceId === null));
    const key = keyFrom([identityOf(history) ?? hashes.whole, trace.traceId]);
    const row = await rowOf(inspection, steps, { key, path, modifiedMs });
    const answer = await answerOf(trace, settings);
    if (answer !== undefined) row.match = answer && spotOf(trace, answer);
    const mayBeForked = history.firstUnique !== null && trace.traceId === null;
    runs.push({ row, history, ledger: mayBeForked ? ledgerOf(inspection, steps, row) : null });
  }
  const config = settings.configPath ?? findConfig(path, settings.workspaceRoot);
  return { kind: 'trace', runs, hashes, linked: [...linked], config };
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
