import { refAt } from '../source/node';
import { type Breach, needsRequestOrRefusal, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { currentTurn, responsesIn } from './demands/messages';
import type { Rule } from './rule';

/** A request is refused only for its last response. A refusal may also be about an earlier one, or one with no thinking. */
export function lateThinking({ messages, request }: History, refusal: Wording | null): Breach[] {
  const responses = responsesIn(messages).slice(refusal ? 0 : -1);
  const late = responses.flatMap((response): Breach[] => {
    // A client leaves out the blank text that some models put before their thinking.
    const parts = response
      .flatMap(({ parts }) => parts)
      .filter((part) => request !== null || part.kind !== 'text' || part.holds === 'words');
    const thinking = parts.find(({ kind }) => kind === 'thinking');
    if (!thinking || thinking === parts[0]) return [];
    const what = 'the thinking block';
    // A block can't be moved to another line of a log.
    const remedy: Breach['remedy'] = response[0].parts.includes(thinking)
      ? { kind: 'move-first', what, block: thinking.ref }
      : { kind: 'drop', what, targets: [thinking.ref] };
    return [
      { ref: refAt(thinking.ref, 'type'), message: 'This thinking block is not the first of its response', remedy },
    ];
  });
  if (late.length > 0 || !refusal?.text.includes('must start with')) return late;
  const [opening] = responsesIn(currentTurn(messages));
  if (!opening || opening.some(({ parts }) => parts.some(({ kind }) => kind === 'thinking'))) return [];
  return [
    { ref: refAt(opening[0].ref, 'role'), message: 'Thinking is on, but the response that opens the turn has none' },
  ];
}

export const misplacedThinking: Rule = {
  id: 'misplaced-thinking',
  severity: 'error',
  label: 'A response starts with its thinking',
  help: {
    meaning: "Claude's thinking is enabled, but the last response does not start with its thinking block.",
    cause: 'The harness put the blocks together in another order, or thinking was turned on in the middle of a turn.',
    fix: 'Repair the trace, or turn thinking off for one turn. In a harness, replay the blocks in the order in which they came.',
  },
  yieldsTo: ['loss'],
  cannotJudge: needsRequestOrRefusal,
};
