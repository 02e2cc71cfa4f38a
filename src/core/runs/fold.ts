// Counts each piece of work once, however many files tell of it.
import { resolve } from 'node:path';
import { groupBy } from '../lists';
import { hashAt, hashOf, keyOf, unpack } from './history';
import { withoutSteps } from './ledger';
import type { FileRuns, ReadRun } from './read-runs';
import type { RunRow, SkippedFile } from './table/row';

export interface Folded {
  /** In the order of their files. */
  rows: RunRow[];
  skipped: SkippedFile[];
  /** Sound JSON that is no trace. */
  otherFiles: string[];
  /** By a continuing row's key: the positions of the steps that are left out of its figures. */
  repeated: Map<string, ReadonlySet<number>>;
}

/** Of two files that link each other, the first stays. */
function withoutSubAgents(files: readonly FileRuns[]): FileRuns[] {
  const linked = new Set<string>();
  for (const file of files) {
    if (file.kind !== 'trace' || file.linked.length === 0 || linked.has(resolve(file.path))) continue;
    for (const path of file.linked) linked.add(resolve(path));
  }
  return files.filter(({ path }) => linked.size === 0 || !linked.has(resolve(path)));
}

function hasEnded({ status }: RunRow): boolean {
  return status === 'completed' || status === 'failed';
}

/** The one that tells most comes first. */
function byFullness({ row: a, history: ofA }: ReadRun, { row: b, history: ofB }: ReadRun): number {
  return (
    ofB.steps.length - ofA.steps.length ||
    Number(a.damaged) - Number(b.damaged) ||
    b.toolCalls - a.toolCalls ||
    (b.durationMs ?? 0) - (a.durationMs ?? 0) ||
    Number(hasEnded(b)) - Number(hasEnded(a)) ||
    Number(b.score !== null) - Number(a.score !== null) ||
    a.path.length - b.path.length
  );
}

/** Whether `fuller` tells all that `run` does, and it is no coincidence. */
function isContained({ row, history }: ReadRun, fuller: ReadRun): boolean {
  if (row.path === fuller.row.path) return false;
  const [own, others] = [unpack(history.steps), unpack(fuller.history.steps)];
  const known = new Set(others);
  const last = own.length - 1;
  if (!own.every((step, index) => index === last || known.has(step))) return false;
  const isWhole = known.has(own[last] ?? '');
  // A step that was still being written is known by how it began.
  const goesOn = !hasEnded(row) && unpack(fuller.history.openings).includes(hashAt(history.openings, last));
  if (!isWhole && !goesOn) return false;
  const isShared = (step: number | null): boolean => step !== null && (isWhole || step < last);
  if (isShared(history.firstUnique)) return true;
  // With scripted ids and no clock, only a run that was left unfinished, and timed alike to the last, is the same one.
  const isBehind = others.length > own.length || !isWhole || hasEnded(fuller.row);
  return isShared(history.firstMeasured) && !hasEnded(row) && isBehind;
}

/** For the runs taken so far, finds those that hold a given run's first step. */
class Holders {
  private readonly byStep: Map<string, ReadRun[]>;

  constructor(runs: readonly ReadRun[]) {
    const telling = runs.filter(({ history }) => history.firstUnique !== null || history.firstMeasured !== null);
    this.byStep = new Map(telling.map((run) => [Holders.firstOf(run), []]));
  }

  private static firstOf({ history }: ReadRun): string {
    return hashAt(history.steps, history.firstUnique ?? history.firstMeasured ?? 0);
  }

  add(run: ReadRun): void {
    for (const step of unpack(run.history.steps)) this.byStep.get(step)?.push(run);
  }

  of(run: ReadRun): readonly ReadRun[] {
    return this.byStep.get(Holders.firstOf(run)) ?? [];
  }
}

/** The runs that are no copy or checkpoint, each with the files that are. */
function withoutCopies(runs: readonly ReadRun[]): Map<ReadRun, string[]> {
  const kept = new Map<ReadRun, string[]>();
  const holders = new Holders(runs);
  const byFile = new Map<string, ReadRun>();
  for (const run of runs.toSorted(byFullness)) {
    const { fileHash } = run.history;
    const file = fileHash && `${fileHash} ${run.row.traceId}`;
    const fuller = (file && byFile.get(file)) || holders.of(run).find((other) => isContained(run, other));
    if (file) byFile.set(file, fuller ?? run);
    if (fuller) kept.get(fuller)?.push(run.row.path);
    else {
      kept.set(run, []);
      holders.add(run);
    }
  }
  return kept;
}

/** The one with the best figures comes first. */
function byFigures({ row: a }: ReadRun, { row: b }: ReadRun): number {
  const figuresOf = (row: RunRow): number =>
    [row.usage.costUsd, row.cost.usd, row.usage.outputTokens, row.startedMs, row.score].filter((each) => each !== null)
      .length;
  return figuresOf(b) - figuresOf(a) || b.toolCalls - a.toolCalls;
}

/** An agent's own log and an export of it, say. Where one format has the ids twice, they are a replay's, and prove nothing. */
function foldOtherFormats(kept: Map<ReadRun, string[]>): void {
  const named = [...kept.keys()].flatMap((run) => run.history.aliases.map((alias) => ({ alias, run })));
  for (const group of groupBy(named, ({ alias }) => alias).values()) {
    const runs = group.flatMap(({ run }) => (kept.has(run) ? run : []));
    if (runs.length < 2 || new Set(runs.map(({ row }) => row.format)).size < runs.length) continue;
    const [best, ...others] = runs.sort(byFigures);
    for (const other of others) {
      if (best) kept.set(best, [...(kept.get(best) ?? []), other.row.path, ...(kept.get(other) ?? [])]);
      kept.delete(other);
    }
  }
}

function byAge({ row: a }: ReadRun, { row: b }: ReadRun): number {
  return (a.startedMs ?? 0) - (b.startedMs ?? 0) || (a.endedMs ?? 0) - (b.endedMs ?? 0);
}

/** History that sessions share is paid for by the one that began, or else ended, first. */
function repeatedSteps(runs: readonly ReadRun[]): Map<ReadRun, { origin: ReadRun; steps: Set<number> }> {
  const sessions = runs.filter(({ ledger }) => ledger !== null).sort(byAge);
  const holders = new Holders(sessions);
  const payers = new Map<string, ReadRun>();
  const entered = new Set<ReadRun>();
  const repeats = new Map<ReadRun, { origin: ReadRun; steps: Set<number> }>();
  for (const run of sessions) {
    const relatives = holders.of(run);
    for (const relative of relatives.filter((each) => !entered.has(each))) {
      entered.add(relative);
      for (const step of unpack(relative.history.steps)) if (!payers.has(step)) payers.set(step, relative);
    }
    const own = relatives.length > 0 ? unpack(run.history.steps) : [];
    const steps = own.flatMap((step, index) => (payers.has(step) ? index : []));
    const origin = payers.get(own[steps.at(-1) ?? -1] ?? '');
    if (origin) repeats.set(run, { origin, steps: new Set(steps) });
    holders.add(run);
  }
  return repeats;
}

/** Runs that start alike and are still apart get keys from all their steps, and if need be from their order. */
function makeKeysUnique(runs: readonly ReadRun[]): void {
  const rekey = (distinction: (run: ReadRun, index: number) => unknown): void => {
    for (const [, ...twins] of groupBy(runs, ({ row }) => row.key).values())
      for (const [index, twin] of twins.entries())
        twin.row.key = hashOf([twin.row.key, distinction(twin, index)], twin.row.key.length);
  };
  rekey(({ history }) => history.steps);
  rekey((_, index) => index);
}

/** It changes nothing that it is given, so it can be called again as more files are read. */
export function foldRuns(files: readonly FileRuns[]): Folded {
  const own = withoutSubAgents(files);
  const runs = own.flatMap((file) => (file.kind === 'trace' ? file.runs : []));
  const copies = withoutCopies(runs);
  foldOtherFormats(copies);
  const kept = runs.filter((run) => copies.has(run));
  const repeats = repeatedSteps(kept);
  const folded = kept.map((run) => {
    const { history, ledger } = run;
    const row = { ...run.row, copies: copies.get(run)?.sort() ?? [] };
    const repeat = repeats.get(run);
    if (!repeat || ledger === null) return { ...run, row, steps: null };
    const { origin, steps } = repeat;
    const firstOwn = unpack(history.steps).findIndex((_, index) => !steps.has(index));
    const continues = { path: origin.row.path, steps: steps.size };
    const key = keyOf(history, null, firstOwn);
    return { ...run, row: { ...withoutSteps(row, ledger, steps), continues, key }, steps };
  });
  makeKeysUnique(folded);
  return {
    rows: folded.map(({ row }) => row),
    skipped: own.flatMap((file) => (file.kind === 'unreadable' ? { path: file.path, reason: file.reason } : [])),
    otherFiles: own.flatMap(({ kind, path }) => (kind === 'other-json' ? path : [])),
    repeated: new Map(folded.flatMap(({ row, steps }) => (steps ? [[row.key, steps]] : []))),
  };
}
