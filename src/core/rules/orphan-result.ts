import { quote } from '../display/text';
import type { Call } from '../model/events';
import type { Orphan } from '../model/facts';
import type { Rule } from './rule';
import { intendedCalls, nameOf, needsResultIds, tokenOf } from './support/calls';
import { roundAround } from './causes/reach';

function faultOf({ callId, cutOff }: Orphan, call: Call | undefined): string {
  if (cutOff) return 'answers a call that a compaction took out of the context';
  if (!call) return 'answers no call';
  return call.callId === callId
    ? 'comes before its call'
    : `answers no call, while ${nameOf(call)} is left without one`;
}

export const orphanResult: Rule = {
  id: 'orphan-result',
  severity: 'error',
  label: 'Every result answers a call',
  help: {
    meaning: 'A tool result names a call that is not in the active context. Providers refuse such a history.',
    cause: 'Compaction or trimming cut between a call and its result, or an id was rewritten on one side only.',
    fix: 'Keep or drop a call and its result together, and pass the id back unchanged.',
  },
  yieldsTo: ['loss'],
  isScriptable: true,
  cannotJudge: (context) =>
    needsResultIds(context) ??
    (context.trace.facts.excusedOrphans > 0
      ? 'Some results answer calls of an earlier request, which is not in the trace.'
      : null),
  *check({ trace }) {
    const { orphans, duplicateCalls } = trace.facts;
    if (orphans.size === 0) return;
    const intended = intendedCalls(trace);
    const duplicates = new Set(duplicateCalls.map(({ call }) => call));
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
      };
    }
  },
};
