import { Node, refAt } from '../source/node';
import { type Breach, needsRequestOrRefusal } from './demands/demand';
import type { History } from './demands/history';
import type { Rule } from './rule';

/** No fix is offered: the response is worth keeping, and only the person can say what should follow it. */
export function closingResponse({ messages }: History): Breach[] {
  const last = messages.at(-1);
  if (last?.role !== 'assistant') return [];
  return [{ ref: refAt(last.ref, 'role'), message: 'The history ends with this response, and not with a prompt' }];
}

export function closingWhitespace({ messages }: History): Breach[] {
  const last = messages.at(-1);
  const part = last?.role === 'assistant' ? last.parts.at(-1) : undefined;
  if (part?.kind !== 'text' || part.holds !== 'words') return [];
  const { token } = part;
  const text = Node.from(token).string ?? '';
  if (text === text.trimEnd()) return [];
  return [
    {
      ref: token,
      message: 'The history ends with this text of the model, which ends in whitespace',
      remedy: { kind: 'set', title: 'Remove the whitespace at the end', targets: [token], value: text.trimEnd() },
    },
  ];
}

/** A log spreads one response over several records, so only a request shows two responses in a row. */
export function unpromptedCalls({ messages, request }: History): Breach[] {
  const turns = messages.filter(({ role }) => role !== 'system');
  const first = turns.findIndex(({ role }) => role === 'user');
  return turns.flatMap(({ parts }, index) => {
    const call = parts.find((part) => part.kind === 'call');
    const isOpening = first < 0 || index < first;
    const followsResponse = request !== null && request.api !== 'responses' && turns[index - 1]?.role === 'assistant';
    if (!call || !(isOpening || followsResponse)) return [];
    return { ref: call.nameToken, message: 'This call follows neither a prompt nor a result' };
  });
}

export const refusedOrder: Rule = {
  id: 'refused-order',
  severity: 'error',
  label: 'The history starts and ends as the provider wants',
  help: {
    meaning:
      "The provider refused the order of the messages: the history ends with a response, or with the model's whitespace, or a call follows neither a prompt nor a result.",
    cause: 'Trimming or a filter took out a prompt, or a response was prefilled for a model that does not allow it.',
    fix: 'Send a new prompt, or rewind to before the marked record. In a harness, trim a history only at a prompt, and end it with a prompt or a result.',
  },
  yieldsTo: ['loss'],
  cannotJudge: needsRequestOrRefusal,
};
