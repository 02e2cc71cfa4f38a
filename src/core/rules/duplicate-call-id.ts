import { oneLine } from '../display/text';
import type { Call } from '../model/events';
import type { Remedy } from '../model/remedy';
import type { Rule } from './rule';
import { intendedCalls, nameOf, needsCalls, tokenOf } from './support/calls';

/** `resultId` is what a result that has no call names, where this call's result was due. */
function remedyFor(call: Call, first: Call, resultId: string | undefined): Remedy | undefined {
  const { ref, idRef, resultRef, callId } = call;
  if (resultId && resultId !== callId && idRef)
    return { kind: 'set', title: "Give the call its result's id", targets: [idRef], value: resultId };
  const unanswered = [call, first].find((one) => !one.resultRef);
  if (unanswered && call.name === first.name && call.fingerprint === first.fingerprint)
    return { kind: 'drop', what: 'the repeated call', targets: [unanswered.ref] };
  if (callId === null) return undefined;
  return { kind: 'rename-call', call: ref, callId, within: resultRef ? [ref, resultRef] : [ref] };
}

export const duplicateCallId: Rule = {
  id: 'duplicate-call-id',
  severity: 'error',
  label: 'Call ids are not used twice',
  help: {
    meaning: 'Two tool calls have one id where the format needs them to differ, so a result could answer either.',
    cause: 'The model or a gateway numbers calls from zero each time, or a retry appended the same response twice.',
    fix: 'In a harness, make ids unique, and replace a retried response instead of appending it.',
    repair: 'To get the session back, repair it: a repeated call is dropped, and another gets a new id.',
  },
  yieldsTo: ['stream-order', 'sequence-order'],
  isScriptable: true,
  cannotJudge: (context) =>
    needsCalls(context) ??
    (context.trace.calls.some(({ callId }) => callId !== null) ? null : 'The calls have no ids.'),
  check({ trace }) {
    const { duplicateCalls, orphans } = trace.facts;
    if (duplicateCalls.length === 0) return [];
    const resultIds = new Map([...intendedCalls(trace)].map(([result, call]) => [call, orphans.get(result)?.callId]));
    return duplicateCalls.map(({ call, first }) => ({
      ref: tokenOf(call),
      event: call,
      message: `${nameOf(call)} has the id of an earlier ${oneLine(first.name, 60)} call, so their results can't be told apart.`,
      related: [{ ref: tokenOf(first), event: first, message: 'The first call with this id' }],
      remedy: remedyFor(call, first, resultIds.get(call)),
    }));
  },
};
