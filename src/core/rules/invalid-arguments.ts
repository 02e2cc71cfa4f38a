import { quote } from '../display/text';
import { refsOf } from '../model/body';
import type { Remedy } from '../model/remedy';
import type { Ref } from '../source/node';
import type { Rule } from './rule';
import { nameOf, needsCalls, tokenOf } from './support/calls';

/** The text is kept, in an object that says what it is, since what the model meant is not known. */
function remedyFor(stored: Ref): Remedy | undefined {
  const text = stored.file.stored(stored);
  if (typeof text !== 'string') return undefined;
  const value = JSON.stringify({ invalid_json: text });
  return { kind: 'set', title: 'Wrap the broken arguments in JSON', targets: [stored], value };
}

export const invalidArguments: Rule = {
  id: 'invalid-arguments',
  severity: 'error',
  label: 'Call arguments are valid JSON',
  help: {
    meaning: "A call's arguments are not valid JSON, although its response ended normally.",
    cause: 'The model wrote broken JSON, or fragments were lost or merged into the wrong call.',
    fix: 'In a harness, merge fragments by their index, and answer a broken call with an error result.',
    repair: 'If a provider refuses the history, repair it: the text is wrapped in valid JSON.',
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
        remedy: pieces === 1 ? remedyFor(ref) : undefined,
      };
    }
  },
};
