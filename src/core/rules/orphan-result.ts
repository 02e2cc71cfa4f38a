import { quote } from '../display/text';
import type { Call, Entry } from '../model/events';
import type { Orphan } from '../model/facts';
import type { Remedy } from '../model/remedy';
import type { Report, Rule, RuleContext } from './rule';
import { intendedCalls, nameOf, needsResultIds, tokenOf } from './support/calls';
import { roundAround } from './causes/reach';
import { withLostHistory } from './support/lost-history';

function faultOf({ callId, cutOff }: Orphan, call: Call | undefined): string {
  if (cutOff) return 'answers a call that a compaction took out of the context';
  if (!call) return 'answers no call';
  return call.callId === callId
    ? 'comes before its call'
    : `answers no call, while ${nameOf(call)} is left without one`;
}

/** Where records are missing, the result may be a lost call's, and must not be passed off as another's. */
function remedyFor(
  { ref }: Entry,
  { callId, idRef, cutOff }: Orphan,
  call: Call | undefined,
  isWhole: boolean,
): Remedy {
  if (!cutOff && call?.callId === callId) return { kind: 'move-result', result: ref, call: call.ref };
  return !cutOff && call?.callId && isWhole && /id$/i.test(String(idRef.path.key))
    ? { kind: 'set', title: "Give the result its call's id", targets: [idRef], value: call.callId }
    : { kind: 'drop', what: 'the result that has no call', targets: [ref] };
}

function* orphansOf({ trace }: RuleContext): Iterable<Report> {
  const { orphans, duplicateCalls } = trace.facts;
  if (orphans.size === 0) return;
  const intended = intendedCalls(trace);
  const duplicates = new Set(duplicateCalls.map(({ call }) => call));
  const isWhole = trace.lineages.every(({ missing }) => missing.size === 0);
  for (const [result, orphan] of orphans) {
    const call = orphan.cutOff ?? intended.get(result);
    if (call && duplicates.has(call)) continue;
    yield {
      ref: orphan.idRef,
      event: result,
      message: `${orphan.callId ? `The result for ${quote(orphan.callId)}` : 'This result'} ${faultOf(orphan, call)}; the provider will refuse this history.`,
      related: call && [{ ref: tokenOf(call), event: call, message: nameOf(call) }],
      reach: { from: roundAround(trace, result.id).from, to: result.id },
      missingId: orphan.callId,
      remedy: remedyFor(result, orphan, call, isWhole),
    };
  }
}

export const orphanResult: Rule = {
  id: 'orphan-result',
  severity: 'error',
  label: 'Every result answers a call',
  help: {
    meaning: 'A tool result names a call that is not in the active context. Providers refuse such a history.',
    cause: 'Compaction or trimming cut between a call and its result, or an id was rewritten on one side only.',
    fix: 'In a harness, keep or drop a call and its result together, and pass the id back unchanged.',
    repair: 'To get the session back, repair it: the result is dropped, or joined to its call.',
  },
  yieldsTo: ['loss'],
  isScriptable: true,
  cannotJudge: (context) =>
    needsResultIds(context) ??
    (context.trace.facts.excusedOrphans > 0
      ? 'Some results answer calls of an earlier request, which is not in the trace.'
      : null),
  check: (context) => withLostHistory(context, [...orphansOf(context)]),
};
