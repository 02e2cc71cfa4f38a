import { formatCount } from '../../display/units';
import { type Call, type Round, type Thread } from '../../model/events';
import type { Ref } from '../../source/node';
import { nameOf, tokenOf } from './calls';

/** A start and a duration are each cut down to a whole millisecond. */
export const ROUNDING_MS = 1;

export interface Interval<T extends Call | Round = Call | Round> {
  event: T;
  start: number;
  end: number;
}

export function intervalOf<T extends Call | Round>(event: T): Interval<T> | null {
  const { at, durationMs, basis } = event;
  return at !== null && durationMs !== null && basis === 'measured' ? { event, start: at, end: at + durationMs } : null;
}

/** The measured events of each conversation. */
export function intervalsByThread<T extends Call | Round>(events: readonly T[]): Interval<T>[][] {
  const byThread = new Map<Thread, Interval<T>[]>();
  for (const event of events) {
    const interval = intervalOf(event);
    if (interval && !byThread.get(event.thread)?.push(interval)) byThread.set(event.thread, [interval]);
  }
  return [...byThread.values()];
}

export function subjectOf({ event }: Interval): string {
  return event.kind === 'call' ? nameOf(event) : `${event.label} ${event.number}`;
}

export function fieldOf({ event }: Interval, field: 'startRef' | 'durationRef'): Ref {
  return event.extra?.[field] ?? (event.kind === 'call' ? tokenOf(event) : event.ref);
}

export function inMs(ms: number): string {
  return `${formatCount(Math.round(ms))} ms`;
}
