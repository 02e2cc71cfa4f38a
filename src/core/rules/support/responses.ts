import type { Trace } from '../../model/trace';

/** A request's history holds what the model said, but not how its responses ended. */
export function recordsResponses({ facts, rounds, main }: Trace): boolean {
  return facts.streams > 0 || main.recorded !== null || rounds.some(({ usage, at }) => usage !== null || at !== null);
}
