import { Node, type Ref, refAt } from '../source/node';
import { type Breach, droppingAll, needsRequestOrRefusal, NO_REFUSAL, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { currentTurn, partsIn, responsesIn } from './demands/messages';
import type { Rule } from './rule';

function atType({ ref }: { ref: Ref }): { ref: Ref; token: Ref } {
  return { ref, token: refAt(ref, 'type') };
}

/** A request is refused only for its last response. A refusal may also be about an earlier one, or one with no thinking. */
export function lateThinking({ messages, request }: History, refusal: Wording): Breach[] {
  const responses = responsesIn(messages).slice(refusal === NO_REFUSAL ? -1 : 0);
  const late = responses.flatMap((response): Breach[] => {
    // A client leaves out the blank text that some models put before their thinking.
    const parts = response
      .flatMap(({ parts }) => parts)
      .filter((part) => request !== null || part.kind !== 'text' || part.holds === 'words');
    const thinking = parts.find(({ kind }) => kind === 'thinking');
    if (!thinking || thinking === parts[0]) return [];
    const what = 'the thinking block';
    // A block can move only within what the provider sent as one response.
    const ids = new Set(response.map(({ ref }) => Node.from(ref).at('id').value ?? ref));
    const remedy: Breach['remedy'] =
      request || ids.size === 1
        ? { kind: 'move-first', what, block: thinking.ref }
        : { kind: 'drop', what, targets: [thinking.ref] };
    return [
      { ref: refAt(thinking.ref, 'type'), message: 'This thinking block is not the first of its response', remedy },
    ];
  });
  if (late.length > 0 || !refusal.text.includes('must start with')) return late;
  const [opening] = responsesIn(currentTurn(messages));
  if (!opening || opening.some(({ parts }) => parts.some(({ kind }) => kind === 'thinking'))) return [];
  return [
    { ref: refAt(opening[0].ref, 'role'), message: 'Thinking is on, but the response that opens the turn has none' },
  ];
}

/** A response that was stopped while the model thought. */
export function closingThinking({ messages }: History): Breach[] {
  const blocks = responsesIn(messages).flatMap((response) => {
    const parts = response
      .flatMap(({ parts }) => parts)
      .filter((part) => part.kind !== 'text' || part.holds !== 'nothing');
    return parts.slice(parts.findLastIndex(({ kind }) => kind !== 'thinking') + 1);
  });
  return droppingAll(blocks.map(atType), 'This thinking block is the last of its response', 'the unfinished thinking');
}

export function unwantedThinking({ messages }: History): Breach[] {
  const blocks = partsIn(responsesIn(messages).at(-1) ?? [], 'thinking');
  return droppingAll(
    blocks.map(atType),
    'Thinking is off, but the last response holds some',
    'the thinking of that response',
  );
}

export const misplacedThinking: Rule = {
  id: 'misplaced-thinking',
  severity: 'error',
  label: 'Thinking stands where the provider wants it',
  help: {
    meaning:
      "Claude's thinking is enabled, but the last response does not start with its thinking block. Or, as a refusal says, a response ends in thinking, or holds some although thinking is off.",
    cause:
      'The harness put the blocks together in another order, a response was stopped while the model thought, or thinking was turned on or off in the middle of a turn.',
    fix: 'Turn thinking off for one turn. In a harness, replay the blocks in the order in which they came.',
    repair: 'A repair moves the thinking to the front, or drops it.',
  },
  yieldsTo: ['loss'],
  cannotJudge: needsRequestOrRefusal,
};
