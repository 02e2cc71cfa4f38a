import { oneLine } from '../display/text';
import { Node, refAt } from '../source/node';
import { type Breach, MAX_LINKED, needsRequestOrRefusal, NO_REFUSAL, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { currentTurn, isPrompt, type Message, partsIn, responsesIn } from './demands/messages';
import { names } from './demands/wording';
import type { Rule } from './rule';

/** Google documents it for calls that its model did not make. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

/** A request that ends in a prompt starts a new turn, and one that ends in an answer is a saved transcript. */
function stepsOf({ messages }: History, refusal: Wording): Message[][] {
  const last = messages.at(-1);
  const isMidTurn = last?.role === 'user' && !isPrompt(last);
  return refusal !== NO_REFUSAL || isMidTurn ? responsesIn(currentTurn(messages)) : [];
}

export function* unsignedCalls(history: History, refusal: Wording): Iterable<Breach> {
  const api = history.request?.api;
  for (const step of stepsOf(history, refusal)) {
    const [call] = partsIn(step, 'call');
    // In Anthropic's shape, a gateway keeps the signature on the thinking block.
    if (!call || call.hasThoughtSignature || partsIn(step, 'thinking').some(({ isSigned }) => isSigned)) continue;
    const path = api === 'chat' ? ['extra_content', 'google', 'thought_signature'] : ['thoughtSignature'];
    const targets = [refAt(call.ref, ...path)];
    yield {
      ref: call.nameToken,
      message: `This ${oneLine(call.name ?? 'tool', 60)} call opens a step of the current turn, but has no thought signature`,
      remedy:
        api === 'chat' || api === 'gemini'
          ? { kind: 'set', title: 'Mark the call as having no signature', targets, value: NO_SIGNATURE }
          : undefined,
    };
  }
}

export function unreasonedCalls(history: History, refusal: Wording): Breach[] {
  const lacksReasoning = (step: Message[]): boolean =>
    partsIn(step, 'call').length > 0 &&
    partsIn(step, 'thinking').length === 0 &&
    !step.some(({ hasReasoningKey }) => hasReasoningKey);
  // Newer models ask for the reasoning of earlier turns too.
  const steps = refusal !== NO_REFUSAL && history.request ? responsesIn(history.messages) : stepsOf(history, refusal);
  const lacking = steps.filter(lacksReasoning).flat();
  const targets = lacking.map(({ ref }) => refAt(ref, 'reasoning_content'));
  const others = lacking
    .slice(1, MAX_LINKED + 1)
    .map(({ ref }) => ({ ref: refAt(ref, 'role'), message: 'The same again' }));
  return lacking.slice(0, 1).map(({ ref }) => ({
    ref: refAt(ref, 'role'),
    message: 'Thinking is on, but this message with calls has no reasoning_content',
    related: others,
    remedy:
      history.request?.api === 'chat'
        ? { kind: 'set', title: 'Add an empty reasoning_content', targets, value: '' }
        : undefined,
  }));
}

/** OpenAI looks up an item's reasoning by the item's id, so dropping the id mends it. */
export function* itemsWithoutReasoning({ messages }: History, refusal: Wording): Iterable<Breach> {
  const message = 'This item is sent back without the reasoning item that it came with';
  for (const { ref } of messages.filter(({ role }) => role === 'assistant')) {
    const item = Node.from(ref);
    const id = item.at('id');
    if (names(refusal, id.value) && item.at('type').value !== 'reasoning')
      yield { ref: id.ref(), message, remedy: { kind: 'drop', what: "the item's id", targets: [id.ref()] } };
  }
}

export const missingReasoning: Rule = {
  id: 'missing-reasoning',
  severity: 'error',
  label: 'Replayed calls keep their reasoning',
  help: {
    meaning:
      'A call of the current turn is sent back without its thought signature (Gemini 3), its reasoning_content (DeepSeek and Kimi, with thinking) or, as a refusal says, its reasoning item (OpenAI).',
    cause:
      'The client or a gateway keeps only the fields that it knows, or the model was changed in the middle of a turn.',
    fix: 'Update the client, or turn thinking off or use another model to end the turn. In a harness, send each response back with all its fields.',
  },
  yieldsTo: ['loss'],
  cannotJudge: needsRequestOrRefusal,
};
