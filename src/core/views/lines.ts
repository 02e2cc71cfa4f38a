// The one-line forms of calls and rounds, which the transcript, the tree, the hovers and the CLI share.
import { oneLine } from '../display/text';
import { type Call, qualifiersOf, type Round, statusOf, type TraceEvent } from '../model/events';
import { ownTally, rolledUpTally } from '../model/tally';
import type { Trace } from '../model/trace';
import { describeCall } from './cards';
import type { CallLine, RoundLine, Timed } from './types';

export function timedOf(trace: Trace, { at, durationMs, basis }: TraceEvent): Timed {
  return { startMs: trace.offsetOf(at), durationMs, basis };
}

export function badgeOf(event: TraceEvent): string | null {
  return oneLine(qualifiersOf(event) ?? '', 60) || null;
}

export function labelOf(event: TraceEvent): string {
  if (event.kind === 'round') return `${event.label} ${event.number}`;
  if (event.kind === 'fold') return 'Bookkeeping';
  return oneLine(event.kind === 'call' ? event.name : event.label);
}

export function callLine(trace: Trace, call: Call, described = describeCall(call)): CallLine {
  const { subAgent } = call;
  return {
    id: call.id,
    name: labelOf(call),
    ...described,
    ...timedOf(trace, call),
    status: statusOf(call),
    badge: badgeOf(call),
    subAgent: subAgent && {
      name: oneLine(subAgent.name),
      own: ownTally(subAgent),
      rolledUp: rolledUpTally(subAgent, trace.rolledUp),
    },
    childCount: call.children?.length ?? 0,
  };
}

export function roundLine(trace: Trace, round: Round): RoundLine {
  return {
    id: round.id,
    number: round.number,
    label: labelOf(round),
    model: round.model === null ? null : oneLine(round.model),
    status: round.status,
    usage: round.usage,
    outputIsLowerBound: round.outputIsLowerBound,
    calls: round.calls.length,
    ...timedOf(trace, round),
  };
}
