import type { Call, TraceEvent } from '../model/events';
import type { Related, Unanswered } from '../model/facts';
import type { Remedy } from '../model/remedy';
import type { Ref } from '../source/node';
import { EventLocator } from './causes/reach';
import type { Report, Rule, RuleContext } from './rule';
import { answerReach, intendedCalls, nameOf, needsCalls, tokenOf } from './support/calls';
import { gapsOf } from './support/gaps';
import { withLostHistory } from './support/lost-history';

function consequenceOf({ excuse, late }: Unanswered): string {
  if (late) return 'gets its result only after the conversation has gone on; the provider will refuse this history';
  if (excuse === 'abort') return 'has no result; the turn was aborted later, which may be why';
  if (excuse === 'compaction') return 'has no result; the context was compacted right after it, which may be why';
  return 'has no result before the next request; the provider will refuse this history';
}

function remedyFor({ ref: call, resultRef: result, callId, name }: Call): Remedy {
  return result ? { kind: 'move-result', result, call } : { kind: 'answer-call', call, callId, name };
}

/** A round may be told of in several places; the one that follows the call shows the gap. */
function placeAfter(call: Call, { ref, also }: TraceEvent): Ref {
  const later = [ref, ...also].filter(({ start }) => start >= call.ref.start);
  return later.sort((a, b) => a.start - b.start)[0] ?? ref;
}

/** An interruption excuses the calls that it leaves open, but not if a record is missing just where a result was due. */
function* resultsInGaps(context: RuleContext): Iterable<Report> {
  const { events, facts } = context.trace;
  for (const [{ ref }] of gapsOf(context)) {
    let id = context.keep(EventLocator).idAt({ ...ref, start: ref.start - 1 });
    while (events[id]?.kind === 'note' || events[id]?.kind === 'fold') id--;
    const before = events[id];
    const call = before?.kind === 'call' && before.round?.calls.findLast(({ status }) => status === 'unanswered');
    if (!call || facts.unanswered.has(call)) continue;
    yield {
      ref: tokenOf(call),
      event: call,
      message: `${nameOf(call)} has no result, and a record is missing where it was due.`,
      related: [{ ref, message: 'This names the missing record as its parent' }],
      severity: 'warning',
      remedy: remedyFor(call),
      reach: answerReach(context.trace, call),
      missingId: call.callId ?? undefined,
    };
  }
}

function* callsPassedOver({ trace }: RuleContext): Iterable<Report> {
  const { unanswered, duplicateCalls } = trace.facts;
  if (unanswered.size === 0) return;
  const reportedElsewhere = new Set([...intendedCalls(trace).values(), ...duplicateCalls.map(({ call }) => call)]);
  for (const [call, passed] of unanswered) {
    // A response that never ended is the stream's fault.
    if (reportedElsewhere.has(call) || call.round?.status === 'open') continue;
    const { passedBy, excuse, late } = passed;
    const related: Related[] = [];
    if (passedBy.id > call.id)
      related.push({ ref: placeAfter(call, passedBy), event: passedBy, message: 'The conversation goes on here' });
    if (late && call.resultRef) related.push({ ref: call.resultRef, message: 'The late result' });
    yield {
      ref: tokenOf(call),
      event: call,
      message: `${nameOf(call)} ${consequenceOf(passed)}.`,
      related,
      severity: excuse ? 'warning' : undefined,
      remedy: remedyFor(call),
      reach: answerReach(trace, call),
      missingId: call.callId ?? undefined,
    };
  }
}

export const unansweredCall: Rule = {
  id: 'unanswered-call',
  severity: 'error',
  label: 'Every call gets a result',
  help: {
    meaning: 'The conversation goes on past a tool call that has no result. Providers refuse such a history.',
    cause: 'The harness was interrupted or threw while the tool ran, or trimming the history dropped the result.',
    fix: 'In a harness, give every call a result before the next request.',
    repair: 'To get the session back, repair it: the call is answered as interrupted.',
  },
  yieldsTo: ['loss', 'sequence-order'],
  isScriptable: true,
  cannotJudge: (context) =>
    needsCalls(context) ?? (context.trace.facts.results > 0 ? null : 'No result is recorded, and none is due yet.'),
  check: (context) => withLostHistory(context, [...resultsInGaps(context), ...callsPassedOver(context)]),
};
