// How the calls of coding agents end, whichever agent tells it.
import type { Builder } from '../../model/builder';
import { amend, type Call } from '../../model/events';
import type { Origin, ResultInput } from '../../model/inputs';
import { Node } from '../../source/node';

export interface CallEnd extends ResultInput {
  badge?: string;
  /** Denied, but not by the person's answer to a prompt. */
  notAsked?: boolean;
}

export const TIMED_OUT: CallEnd = { status: 'error', badge: 'timed out' };
export const KILLED: CallEnd = { status: 'error', badge: 'killed' };
export const ABORTED: CallEnd = { status: 'error', badge: 'aborted' };

/** Null unless the exit code is known and tells of a failure. */
export function failedExit(code: number | string | undefined): CallEnd | null {
  return Number(code) ? { status: 'error', badge: `exit ${code}` } : null;
}

/** Gives a result to a call, or to the call that has the id at `target`. */
export function endCall(builder: Builder, target: Call | Node, origin: Origin, end: CallEnd): Call | null {
  const call = target instanceof Node ? builder.result(origin, target, end) : builder.finish(target, origin, end);
  if (call && end.badge) amend(call, { badge: end.badge });
  if (call && end.notAsked) amend(call, { notAsked: true });
  return call;
}

/** A tool that a script ran: it is shown under the script's call, which alone counts. No end means none is recorded. */
export function addScriptedCall(
  builder: Builder,
  script: Call,
  entry: Node,
  name: string,
  input: Node,
  end: CallEnd | null,
): void {
  builder.host = script;
  const call = builder.call(entry, {
    id: null,
    name,
    input,
    expectsResult: false,
    round: null,
    extra: { uncounted: true },
  });
  builder.host = null;
  call.at = null;
  if (end) endCall(builder, call, entry, { durationMs: null, ...end });
}
