import { quote } from '../display/text';
import { refsOf } from '../model/body';
import type { Rule } from './rule';
import { nameOf, needsCalls, tokenOf } from './support/calls';

export const invalidArguments: Rule = {
  id: 'invalid-arguments',
  severity: 'error',
  label: 'Call arguments are valid JSON',
  help: {
    meaning: "A call's arguments are not valid JSON, although its response ended normally.",
    cause: 'The model wrote broken JSON, or fragments were lost or merged into the wrong call.',
    fix: 'Merge fragments by their index, and answer a broken call with an error result so that the model can try again.',
  },
  yieldsTo: ['loss', 'stream-incomplete', 'stream-order', 'output-truncated'],
  isScriptable: true,
  cannotJudge: (context) =>
    needsCalls(context) ??
    (context.trace.facts.saw.argumentTexts.count > 0 ? null : 'The trace holds no finished arguments as JSON text.'),
  *check({ trace }) {
    for (const { ref, call, opening } of trace.facts.saw.argumentTexts.unusual) {
      const pieces = refsOf(call.input).length;
      const merged = pieces > 1 ? `, merged from ${pieces} fragments,` : '';
      const message = `The arguments of the ${nameOf(call)}${merged} are not JSON, so the tool can't be run: ${quote(opening)}.`;
      yield {
        ref,
        event: call,
        message,
        related: pieces > 1 ? [{ ref: tokenOf(call), message: 'The call starts here' }] : [],
      };
    }
  },
};
