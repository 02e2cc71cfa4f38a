import type { Trace } from '../../model/trace';

const NOTE =
  'A response that was logged without a stop reason lacks its final token count, so the output total is a lower bound.';

/** By trace, because each of its files has a reader of its own, and any of them may grow. */
const unfinishedResponses = new WeakMap<Trace, number>();

export function countUnfinished(trace: Trace, change: number): void {
  const count = (unfinishedResponses.get(trace) ?? 0) + change;
  unfinishedResponses.set(trace, count);
  if (trace.usageIsLowerBound === count > 0) return;
  trace.usageIsLowerBound = count > 0;
  if (count > 0) trace.usageNotes.add(NOTE);
  else trace.usageNotes.delete(NOTE);
}
