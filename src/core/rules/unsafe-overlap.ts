import { oneLine } from '../display/text';
import type { Call } from '../model/events';
import type { Trace } from '../model/trace';
import type { Report, Rule } from './rule';
import { nameOf, needsCalls } from './support/calls';
import { fieldOf, inMs, type Interval, intervalOf, intervalsByThread, ROUNDING_MS } from './support/intervals';

/** Spares the many formats that mark no tool a walk over their calls at every check. */
class ReadOnlyMarks {
  private seen = 0;

  constructor(private readonly trace: Trace) {}

  exist(): boolean {
    const { calls } = this.trace;
    while (this.seen < calls.length && calls[this.seen]?.extra?.readOnly === undefined) this.seen++;
    return this.seen < calls.length;
  }
}

function writes({ event }: Interval<Call>): boolean {
  return event.extra?.readOnly === false;
}

function overlapsIn(calls: Interval<Call>[]): Report[] {
  const reports = new Map<Call, Report>();
  let longest: Interval<Call> | undefined;
  let longestWriter: Interval<Call> | undefined;
  for (const call of calls.sort((a, b) => a.start - b.start)) {
    const running = writes(call) ? longest : longestWriter;
    const sharedMs = running ? Math.min(running.end, call.end) - call.start : 0;
    // An entry that was written twice would overlap itself.
    const isCopy = call.event.callId !== null && call.event.callId === running?.event.callId;
    if (running && !isCopy && sharedMs > ROUNDING_MS && !reports.has(running.event)) {
      const writer = writes(call) ? call : running;
      const report = {
        ref: fieldOf(call, 'startRef'),
        event: call.event,
        message: `${nameOf(call.event)} overlaps ${nameOf(running.event)} for ${inMs(sharedMs)}, and ${oneLine(writer.event.name, 60)} is not read-only, so they may have raced.`,
        related: [
          { ref: fieldOf(running, 'durationRef'), event: running.event, message: 'The call that was still running' },
        ],
      };
      reports.set(running.event, report).set(call.event, report);
    }
    if (call.end > (longest?.end ?? -Infinity)) longest = call;
    if (writes(call) && call.end > (longestWriter?.end ?? -Infinity)) longestWriter = call;
  }
  return [...new Set(reports.values())];
}

export const unsafeOverlap: Rule = {
  id: 'unsafe-overlap',
  severity: 'warning',
  label: 'Only read-only calls overlap',
  help: {
    meaning: 'Two tool calls ran at the same time, and the trace says that one of them is not read-only.',
    cause: 'The harness runs a whole batch in parallel, whatever its tools do.',
    fix: 'Run only read-only tools together, and the others one at a time.',
  },
  yieldsTo: ['time-order'],
  cannotJudge(context) {
    if (!context.keep(ReadOnlyMarks).exist())
      return needsCalls(context) ?? 'The trace does not say which tools are read-only.';
    return context.trace.calls.some(intervalOf) ? null : 'The trace does not record when calls ran.';
  },
  check: ({ trace, keep }) => (keep(ReadOnlyMarks).exist() ? intervalsByThread(trace.calls).flatMap(overlapsIn) : []),
};
