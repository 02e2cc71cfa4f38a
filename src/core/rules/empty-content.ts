import { Node } from '../source/node';
import { type Breach, droppingAll, needsRequestOrRefusal, NO_REFUSAL, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { type Message, partsIn, responsesIn, type TextPart } from './demands/messages';
import type { Rule } from './rule';

function isBlank({ parts }: Message): boolean {
  return parts.length > 0 && parts.every((part) => part.kind === 'text' && /^(?:nothing|whitespace)$/.test(part.holds));
}

/** An empty text inside a result is accepted by some hosts, so it is blamed only when nothing else can be. */
export function emptyTexts({ messages }: History, refusal: Wording): Breach[] {
  const empty = partsIn(messages, 'text').filter(({ holds }) => holds === 'nothing');
  const topmost = new Set(messages.flatMap(({ parts }) => parts));
  const outside = empty.filter((part) => topmost.has(part));
  return (outside.length === 0 && refusal !== NO_REFUSAL ? empty : outside).map(({ ref, token }) => ({
    ref: token,
    message: 'This text block is empty',
    remedy: { kind: 'drop', what: 'the empty text block', targets: [ref] },
  }));
}

export function* blankMessages({ messages }: History): Iterable<Breach> {
  const prompts = messages.filter(({ role }) => role === 'user').map((message) => [message]);
  for (const turn of [...prompts, ...responsesIn(messages)].filter((turn) => turn.every(isBlank))) {
    const spaces = partsIn(turn, 'text').filter(({ holds }) => holds === 'whitespace');
    if (spaces[0])
      yield { ref: spaces[0].token, message: 'This message holds only whitespace', remedy: filling(spaces[0]) };
  }
}

/** Dropping a message could leave the history without its first prompt, or its last. */
function filling({ token }: Pick<TextPart, 'token'>): Breach['remedy'] {
  return { kind: 'set', title: 'Write "(empty)" in its place', targets: [token], value: '(empty)' };
}

/** An empty message of the model's is often accepted, so it is blamed only by a refusal that is about one. */
export function emptyMessages({ messages }: History, refusal: Wording): Breach[] {
  // In a chat, reasoning is sent beside the content, and not as part of it.
  const isChat = refusal.text.includes('tool_calls');
  const isEmpty = ({ parts }: Message): boolean => parts.every(({ kind }) => isChat && kind === 'thinking');
  const blamesModel = refusal !== NO_REFUSAL && !/user messages|text content blocks/.test(refusal.text);
  const prompts = isChat ? [] : messages.filter((message) => message.role === 'user' && isEmpty(message));
  const answers = blamesModel ? responsesIn(messages).filter((turn) => turn.every(isEmpty)) : [];
  return [...prompts, ...answers.flat()].map(({ ref, role, content }) => ({
    ref: content,
    message: `This ${role} message has no content`,
    remedy: { kind: 'drop', what: 'the empty message', targets: [ref] },
  }));
}

export function nullContents({ messages }: History): Breach[] {
  return messages
    .filter(({ content, parts }) => !Node.from(content).exists && !parts.some(({ kind }) => kind === 'call'))
    .map(({ content }) => ({
      ref: content,
      message: 'The content of this message is null',
      remedy: filling({ token: content }),
    }));
}

/** One with no signature is marked there, where `missing-signature` marks it too. */
export function emptyThinking({ messages }: History): Breach[] {
  const blocks = partsIn(messages, 'thinking')
    .map((block) => ({ ...block, text: Node.from(block.ref).at('thinking') }))
    .filter(({ text }) => text.string?.trim() === '')
    .map(({ ref, token, text, isSigned }) => ({ ref, token: isSigned ? text.ref() : token }));
  return droppingAll(blocks, 'This thinking block has no text', 'the empty thinking');
}

export function emptyErrors({ messages }: History): Breach[] {
  return partsIn(messages, 'result')
    .filter(({ isError, parts }) => isError && parts.every((part) => part.kind === 'text' && part.holds === 'nothing'))
    .map(({ content, parts: [text] }) => ({
      ref: content,
      message: 'This result is marked as an error but has no content',
      remedy: filling(text?.kind === 'text' ? text : { token: content }),
    }));
}

export const emptyContent: Rule = {
  id: 'empty-content',
  severity: 'error',
  label: 'No block or message is empty',
  help: {
    meaning:
      'The history holds an empty text or thinking block, a message with nothing but whitespace or nothing at all, or an error result with no text.',
    cause:
      'An image was pasted without a caption, a response was stopped as it began, or a filter left nothing of a text.',
    fix: 'Rewind to before the marked record. In a harness, leave out empty blocks before sending.',
    repair: 'A repair drops or fills what is empty.',
  },
  yieldsTo: ['loss'],
  cannotJudge: needsRequestOrRefusal,
};
