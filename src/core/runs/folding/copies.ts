// Which runs are only a copy or an earlier checkpoint of another.
import { groupBy } from '../../lists';
import type { ReadRun, TraceFile } from '../read-runs';
import type { RunRow } from '../table/row';
import { hashAt, unpack } from './hashes';
import { Holders } from './holders';

/** From a copy to a run that tells at least as much, which may be a copy in its turn. */
type Originals = Map<ReadRun, ReadRun>;

function hasEnded({ status }: RunRow): boolean {
  return status === 'completed' || status === 'failed';
}

/** The runs of files that another file starts with, and only appends to. */
function foldEarlierFiles(files: readonly TraceFile[], originals: Originals): void {
  const byWhole = groupBy(files, ({ hashes }) => hashes.whole);
  const idOf = ({ row }: ReadRun): string | null => row.traceId ?? row.runId;
  for (const later of files.toSorted((a, b) => b.hashes.earlier.length - a.hashes.earlier.length)) {
    const earlier = unpack(later.hashes.earlier).flatMap((hash) => {
      const found = byWhole.get(hash) ?? [];
      byWhole.delete(hash);
      return found;
    });
    if (earlier.length === 0) continue;
    const byId = groupBy(later.runs, idOf);
    for (const run of earlier.flatMap(({ runs }) => runs)) {
      const [grown] = byId.get(idOf(run)) ?? [];
      // With no clock, a run that has ended may be another trial, which began alike and stopped sooner.
      const mayBeTrial = hasEnded(run.row) && run.row.startedMs === null && grown?.row.traceId === null;
      if (grown && !mayBeTrial) originals.set(run, grown);
    }
  }
}

/** The one that tells most comes first. */
function byFullness({ row: a, history: ofA }: ReadRun, { row: b, history: ofB }: ReadRun): number {
  return (
    ofB.steps.length - ofA.steps.length ||
    Number(a.damaged) - Number(b.damaged) ||
    b.toolCalls - a.toolCalls ||
    (b.durationMs ?? 0) - (a.durationMs ?? 0) ||
    (b.usage.outputTokens ?? 0) - (a.usage.outputTokens ?? 0) ||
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
  // A step that was still being written is known by how it began, which without a clock says little.
  const mayBeCut = row.startedMs !== null || row.status === 'running' || row.status === 'interrupted';
  const goesOn = mayBeCut && unpack(fuller.history.openings).includes(hashAt(history.openings, last));
  if (!isWhole && !goesOn) return false;
  const isShared = (step: number | null): boolean => step !== null && (isWhole || step < last);
  if (isShared(history.firstUnique)) return true;
  // With scripted ids and no clock, the run must be unfinished, and its measured durations must be the other's.
  const isBehind = others.length > own.length || !isWhole || hasEnded(fuller.row);
  return isShared(history.firstMeasured) && !hasEnded(row) && isBehind;
}

/** The runs of equal files, and those whose steps another run has. */
function foldContained(files: readonly TraceFile[], originals: Originals): void {
  const texts = new Map(
    files.flatMap(({ runs, hashes: { whole } }) =>
      runs.flatMap((run) => (originals.has(run) ? [] : [[run, whole && `${whole} ${run.row.traceId}`] as const])),
    ),
  );
  const runs = [...texts.keys()].sort(byFullness);
  const holders = new Holders(runs);
  const byText = new Map<string, ReadRun>();
  for (const run of runs) {
    const text = texts.get(run);
    const fuller = (text && byText.get(text)) || holders.of(run).find((other) => isContained(run, other));
    if (text) byText.set(text, fuller ?? run);
    if (fuller) originals.set(run, fuller);
    else holders.add(run);
  }
}

/** The one with the best figures comes first. */
function byFigures({ row: a }: ReadRun, { row: b }: ReadRun): number {
  const figuresOf = (row: RunRow): number =>
    [row.usage.costUsd, row.cost.usd, row.usage.outputTokens, row.startedMs, row.score].filter((each) => each !== null)
      .length;
  return figuresOf(b) - figuresOf(a) || b.toolCalls - a.toolCalls;
}

/** An agent's own log and an export of it, say. Two runs of one format with the same ids are a replay, and stay apart. */
function foldOtherFormats(all: readonly ReadRun[], originals: Originals): void {
  const named = all.flatMap((run) => run.history.aliases.map((alias) => ({ alias, run })));
  for (const group of groupBy(named, ({ alias }) => alias).values()) {
    const runs = group.flatMap(({ run }) => (originals.has(run) ? [] : run));
    const [best, ...others] = runs.sort(byFigures);
    if (!best || new Set(runs.map(({ row }) => row.format)).size < runs.length) continue;
    for (const other of others) originals.set(other, best);
  }
}

/** The runs that are no copy or checkpoint, in the order of their files, each with the files that are. */
export function withoutCopies(files: readonly TraceFile[]): Map<ReadRun, string[]> {
  const runs = files.flatMap((file) => file.runs);
  const originals: Originals = new Map();
  foldEarlierFiles(files, originals);
  foldContained(files, originals);
  foldOtherFormats(runs, originals);
  const kept = new Map(runs.flatMap((run) => (originals.has(run) ? [] : [[run, [] as string[]]])));
  for (const copy of originals.keys()) {
    let original = copy;
    for (let next; (next = originals.get(original));) original = next;
    kept.get(original)?.push(copy.row.path);
  }
  return kept;
}
