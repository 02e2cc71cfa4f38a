import { readArguments, readBody } from '../model/body';
import { type Call, isCounted, statusOf } from '../model/events';
import type { Trace } from '../model/trace';
import type { CallStatus, DurationBasis } from '../model/values';
import { positionOf } from '../analysis/location';

/** An element of `calls --json`. */
export interface CallEntry {
  id: string | null;
  name: string;
  status: CallStatus;
  startMs: number | null;
  durationMs: number | null;
  durationBasis: DurationBasis | null;
  line: number;
  column: number;
  /** The file that `line` is in, which for a sub-agent's call may be a linked one. */
  path: string;
  /** With `--full`: the arguments, and the result as it is stored. */
  input?: unknown;
  output?: unknown;
}

export function callEntry(trace: Trace, call: Call): CallEntry {
  return {
    id: call.callId,
    name: call.name,
    status: statusOf(call),
    startMs: trace.offsetOf(call.at),
    durationMs: call.durationMs,
    durationBasis: call.basis,
    ...positionOf(call),
    path: call.ref.file.path,
  };
}

/** The same calls that the summary counts. */
export function* callEntries(trace: Trace, isFull = false): Iterable<CallEntry> {
  for (const call of trace.calls.filter(isCounted)) {
    const texts = isFull && { input: readArguments(call.input) ?? null, output: readBody(call.output) ?? null };
    yield { ...callEntry(trace, call), ...texts };
  }
}
