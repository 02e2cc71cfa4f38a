import { numberOf, type Ref } from '../source/node';
import type { TraceEvent } from './events';
import type { Trace } from './trace';
import { addKnown, plausible } from './usage';
import type { DurationBasis } from './values';

export interface Timing {
  /** Leave it out to keep the event's own start. */
  at?: number | null;
  durationMs: number | null;
  basis: DurationBasis;
  /** The duration's token, for a finding. */
  ref?: Ref;
}

/** As milliseconds, these would be days of the early 1970s. */
const EPOCH_SECONDS = { from: 1e9, to: 1e10 };

/** ISO text, or epoch milliseconds or seconds; null for anything else. */
export function epochMs(value: unknown): number | null {
  // `Date.parse` alone would make a date of almost any text with a number in it.
  if (typeof value === 'string' && value[4] === '-' && value[7] === '-') return plausible(Date.parse(value));
  const number = numberOf(value) ?? NaN;
  return plausible(number >= EPOCH_SECONDS.from && number < EPOCH_SECONDS.to ? number * 1000 : number);
}

/** One conversation's time. Only work moves the run's start and end: bookkeeping can be written hours later. */
export class Clock {
  /** The time of the record in hand. New events take it; a reader sets it for each record, to null if it has none. */
  now: number | null = null;
  /** When this conversation last did something: the best guess at when a request was sent. */
  lastWorkAt: number | null = null;

  constructor(private readonly trace: Trace) {}

  markWork(at: number | null): void {
    if (at === null) return;
    const { trace } = this;
    if (this.lastWorkAt === null || at > this.lastWorkAt) this.lastWorkAt = at;
    if (trace.firstAt === null || at < trace.firstAt) trace.firstAt = at;
    if (trace.lastAt === null || at > trace.lastAt) trace.lastAt = at;
  }

  /** The person acts now, so the time since the last work was spent waiting for them. */
  markWait(): void {
    const { now, lastWorkAt, trace } = this;
    if (now === null || lastWorkAt === null || now <= lastWorkAt) return;
    trace.waits.push({ from: lastWorkAt, to: now });
  }

  /** May be called again as more is known. Elapsed time below zero is a clock step, and so unknown. */
  time(event: TraceEvent, { at = event.at, durationMs, basis, ref }: Timing): void {
    const isNegative = durationMs !== null && durationMs < 0;
    if (isNegative && basis === 'measured') {
      this.trace.facts.negativeDurations.push({ event, ref: ref ?? event.ref });
    }
    const known = isNegative ? null : plausible(durationMs);
    const change = known === null && event.durationMs === null ? null : (known ?? 0) - (event.durationMs ?? 0);
    if (event.kind === 'round') event.thread.timedRounds += Number(known !== null) - Number(event.durationMs !== null);
    event.at = plausible(at);
    event.durationMs = known;
    this.trace.facts.measured += Number(known !== null && basis === 'measured') - Number(event.basis === 'measured');
    event.basis = known === null ? null : basis;

    if (event.kind === 'round') event.thread.modelMs = addKnown(event.thread.modelMs, change);
    if (event.kind === 'call') {
      this.trace.timeChanges.push(event);
      if (event.parent === event.thread.call) event.thread.toolMs = addKnown(event.thread.toolMs, change);
    }
    if (event.kind === 'note') return;
    this.markWork(event.at);
    if (event.at !== null && known !== null) this.markWork(event.at + known);
  }
}
