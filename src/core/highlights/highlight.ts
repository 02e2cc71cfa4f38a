import type { TraceEvent } from '../model/events';
import type { Evidence } from './evidence';

export type HighlightKind =
  | 'dominant-call'
  | 'failure-streak'
  | 'hidden-failure'
  | 'risky-command'
  | 'untested-change'
  | 'cache-miss'
  | 'context-hog';

/** Higher comes first. A fraction below 1 may be added, to order those of one rank. */
export const RANK = { low: 0, medium: 1, high: 2 } as const;

/** One fact worth a look. */
export interface Sighting {
  /** What the trace shows, never why, in one short line. Text of the trace goes through `Evidence.quote`. */
  text: string;
  event: TraceEvent;
  related?: readonly TraceEvent[];
  rank: number;
}

/** One kind of fact worth a look. It is no fault: it stays out of Problems and changes no exit status. */
export interface Highlight {
  kind: HighlightKind;
  /** It compares events, so it says nothing where several runs are shown together. */
  needsOneRun?: boolean;
  /** Yields `undefined` between long steps, where the search may pause or be cancelled. */
  find(evidence: Evidence): Iterable<Sighting | undefined>;
}
