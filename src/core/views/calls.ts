import { type Call, statusOf } from '../model/events';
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
