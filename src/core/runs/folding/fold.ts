// Counts each piece of work once, however many files tell of it.
import { resolve } from 'node:path';
import { groupBy } from '../../lists';
import type { FileRuns, ReadRun } from '../read-runs';
import type { RunRow, SkippedFile } from '../table/row';
import { withoutCopies } from './copies';
import { repeatsAmong } from './forks';
import { keyFrom, unpack } from './hashes';
import { identityOf } from './history';
import { withoutSteps } from './ledger';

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

/** Runs that start alike and are still apart get keys from all their steps, and if need be from their order. */
function makeKeysUnique(runs: readonly ReadRun[]): void {
  const rekey = (distinction: (run: ReadRun, index: number) => unknown): void => {
    for (const [, ...twins] of groupBy(runs, ({ row }) => row.key).values())
      for (const [index, twin] of twins.entries()) twin.row.key = keyFrom([twin.row.key, distinction(twin, index)]);
  };
  rekey(({ history }) => history.steps);
  rekey((_, index) => index);
}

/** It changes nothing that it is given, so it can be called again as more files are read. */
export function foldRuns(files: readonly FileRuns[]): Folded {
  const own = withoutSubAgents(files);
  const kept = withoutCopies(own.filter((file) => file.kind === 'trace'));
  const repeats = repeatsAmong([...kept.keys()]);
  const folded = [...kept].map(([run, copies]) => {
    const { history, ledger } = run;
    const row = { ...run.row, copies: copies.sort() };
    const repeat = repeats.get(run);
    if (!repeat || ledger === null) return { ...run, row, steps: null };
    const { origin, steps } = repeat;
    const firstOwn = unpack(history.steps).findIndex((_, index) => !steps.has(index));
    const continues = { path: origin.row.path, steps: steps.size };
    const key = keyFrom([identityOf(history, firstOwn), null]);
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
