import type { ReadRun } from '../read-runs';
import { hashAt, unpack } from './hashes';

/** A run is looked for by its first telling step, with the prompt of that step where it has one. */
function firstStepOf({ history }: ReadRun): { step: string; opening: string } | null {
  const index = history.firstUnique ?? history.firstMeasured;
  if (index === null) return null;
  return { step: hashAt(history.steps, index), opening: history.startsMidTurn ? '' : hashAt(history.openings, index) };
}

/** Among the runs added so far, finds those that hold the first step of one of `sought`. */
export class Holders {
  private readonly soughtSteps = new Set<string>();
  private readonly holders = new Map<string, ReadRun[]>();

  constructor(sought: readonly ReadRun[]) {
    for (const { step, opening } of sought.flatMap((run) => firstStepOf(run) ?? [])) {
      this.soughtSteps.add(step);
      this.holders.set(step + opening, []);
    }
  }

  add(run: ReadRun): void {
    const { steps, openings } = run.history;
    for (const [index, step] of unpack(steps).entries()) {
      if (!this.soughtSteps.has(step)) continue;
      for (const opening of ['', hashAt(openings, index)]) this.holders.get(step + opening)?.push(run);
    }
  }

  of(run: ReadRun): readonly ReadRun[] {
    const first = firstStepOf(run);
    return (first && this.holders.get(first.step + first.opening)) ?? [];
  }
}
