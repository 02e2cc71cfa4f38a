import { epochMs } from '../../model/clock';
import type { Trace } from '../../model/trace';

/** A moment of the trace in milliseconds since the Unix epoch, where the trace has a calendar to go by. */
export function clockTimeOf(trace: Trace, at: number | null): number | null {
  if (trace.traits.epochClock) return at;
  const [start, offset] = [epochMs(trace.startedAt), trace.offsetOf(at)];
  return start === null || offset === null ? null : start + offset;
}

/** When the run began, in ISO 8601. */
export function startOf({ startedAt, traits, firstAt }: Trace): string | null {
  return startedAt ?? (traits.epochClock && firstAt !== null ? new Date(firstAt).toJSON() : null);
}
