// Which steps a resumed or forked session repeats of another.
import type { ReadRun } from '../read-runs';
import { unpack } from './hashes';
import { Holders } from './holders';

export interface Repeat {
  /** The run that pays for the last of the steps. */
  origin: ReadRun;
  /** Their positions in the run that repeats them. */
  steps: Set<number>;
}

function byAge({ row: a }: ReadRun, { row: b }: ReadRun): number {
  return (a.startedMs ?? 0) - (b.startedMs ?? 0) || (a.endedMs ?? 0) - (b.endedMs ?? 0);
}

/** History that sessions share is paid for by the one that began, or else ended, first. */
export function repeatsAmong(runs: readonly ReadRun[]): Map<ReadRun, Repeat> {
  const sessions = runs.filter(({ ledger }) => ledger !== null).sort(byAge);
  const holders = new Holders(sessions);
  const payers = new Map<string, ReadRun>();
  const entered = new Set<ReadRun>();
  const repeats = new Map<ReadRun, Repeat>();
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
