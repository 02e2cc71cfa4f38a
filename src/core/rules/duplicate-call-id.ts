import { oneLine } from '../display/text';
import type { Rule } from './rule';
import { nameOf, needsCalls, tokenOf } from './support/calls';

export const duplicateCallId: Rule = {
  id: 'duplicate-call-id',
  severity: 'error',
  label: 'Call ids are not used twice',
  help: {
    meaning: 'Two tool calls have one id where the format needs them to differ, so a result could answer either.',
    cause: 'The model or a gateway numbers calls from zero each time, or a retry appended the same response twice.',
    fix: 'Make ids unique before a response joins the history, and replace a retried response instead of appending it.',
  },
  yieldsTo: ['stream-order', 'sequence-order'],
  isScriptable: true,
  cannotJudge: (context) =>
    needsCalls(context) ??
    (context.trace.calls.some(({ callId }) => callId !== null) ? null : 'The calls have no ids.'),
  check: ({ trace }) =>
    trace.facts.duplicateCalls.map(({ call, first }) => ({
      ref: tokenOf(call),
      event: call,
      message: `${nameOf(call)} has the id of an earlier ${oneLine(first.name, 60)} call, so their results can't be told apart.`,
      related: [{ ref: tokenOf(first), event: first, message: 'The first call with this id' }],
    })),
};
