// A history in one shape, however a provider or an agent spells it. It keeps facts and places, never payloads.
import { isObject, type Node, type Ref, stringAt, valueAt } from '../../source/node';
import { type Attachment, attachmentOf } from './attachments';

interface Placed {
  /** The whole block or item. */
  ref: Ref;
}

export interface TextPart extends Placed {
  kind: 'text';
  token: Ref;
  holds: 'nothing' | 'whitespace' | 'words' | 'removal-note';
}

interface ThinkingPart extends Placed {
  kind: 'thinking';
  /** Its signature if it has that member, and else its type. */
  token: Ref;
  isSigned: boolean;
}

export interface CallPart extends Placed {
  kind: 'call';
  id: string | undefined;
  idToken: Ref;
  /** Undefined for a built-in tool, which needs none. */
  name: string | undefined;
  nameToken: Ref;
  isHosted: boolean;
  hasThoughtSignature: boolean;
}

interface ResultPart extends Placed {
  kind: 'result';
  id: string | undefined;
  isHosted: boolean;
  isError: boolean;
  content: Ref;
  parts: Part[];
}

export type Part =
  TextPart | ThinkingPart | CallPart | ResultPart | (Placed & Attachment) | (Placed & { kind: 'other' });

export interface Message {
  ref: Ref;
  role: 'system' | 'user' | 'assistant';
  /** The model that wrote it, where a log says. */
  model?: string;
  content: Ref;
  parts: Part[];
  cacheMarks: Ref[];
  /** It has a member for the model's reasoning, even an empty one. */
  hasReasoningKey?: boolean;
  /** The provider paused the response, to be asked for the rest. */
  isPaused?: boolean;
  /** A command of the client's own, which it sends as the person's words. */
  isCommand?: boolean;
}

const ROLES = new Map<unknown, Message['role']>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['tool', 'user'],
  ['toolResult', 'user'],
  ['function', 'user'],
  ['assistant', 'assistant'],
  ['model', 'assistant'],
]);
const SIGNATURE_KEY = /^(?:thought_?signatures?|reasoning_details|thinking_blocks)$/i;
/** How a repair begins the text that stands for an image. */
const REMOVAL_NOTE = /^\[?Image removed/;

/** Gateways keep Gemini's signature in members of their own, some levels down. */
function carriesSignature(value: unknown, depth: number): boolean {
  if (!isObject(value) || depth === 0) return false;
  return Object.entries(value).some(([key, member]) =>
    SIGNATURE_KEY.test(key) ? Boolean(member) : !key.startsWith('arg') && carriesSignature(member, depth - 1),
  );
}

function textPart(block: Node, text: Node): TextPart {
  const words = text.string ?? '';
  const blank = words === '' ? 'nothing' : 'whitespace';
  const holds = !/\S/.test(words) ? blank : REMOVAL_NOTE.test(words) ? 'removal-note' : 'words';
  return { kind: 'text', ref: block.ref(), token: text.ref(), holds };
}

function callPart(block: Node, call: Node, type = ''): CallPart {
  const id = call.first('call_id', 'toolUseId', 'id');
  const name = (call.at('function').exists ? call.at('function') : call).at('name');
  return {
    kind: 'call',
    ref: block.ref(),
    // pi joins a call's id and its item's, and parts them again before sending.
    id: type === 'toolCall' ? id.string?.split('|')[0] : id.string,
    idToken: id.ref(),
    name: name.string,
    nameToken: name.ref(),
    isHosted: type.endsWith('_tool_use'),
    hasThoughtSignature: carriesSignature(block.value, 3) || id.string?.includes('__thought__') === true,
  };
}

function resultPart(block: Node, result: Node, marks: Ref[], type = ''): ResultPart {
  const content = result.first('output', 'parts', 'content');
  const isHosted = type.endsWith('_tool_result');
  return {
    kind: 'result',
    ref: block.ref(),
    id: result.first('tool_use_id', 'tool_call_id', 'call_id', 'toolUseId', 'toolCallId', 'id').string,
    isHosted,
    isError: result.first('is_error', 'isError').value === true || result.at('status').value === 'error',
    content: content.ref(),
    parts: isHosted ? [] : partsOf(content, marks, true),
  };
}

function thinkingPart(block: Node, holder: Node): ThinkingPart {
  const signature = holder.first('thinkingSignature', 'signature');
  const isSigned = Boolean(signature.string?.trim()) || block.at('type').value === 'redacted_thinking';
  return {
    kind: 'thinking',
    ref: block.ref(),
    token: (signature.exists ? signature : block.at('type')).ref(),
    isSigned,
  };
}

/** A result holds only texts and attachments, so nothing inside one is followed further. */
function partOf(block: Node, marks: Ref[], isInResult: boolean): Part | null {
  const mark = block.first('cache_control', 'cachePoint');
  if (mark.exists) marks.push(mark.ref());
  if (block.at('cachePoint').exists) return null;
  const type = block.at('type').string ?? '';
  const attachment = attachmentOf(block);
  if (attachment) return { ...attachment, ref: block.ref() };
  if (block.at('text').string !== undefined && block.at('thought').value !== true)
    return textPart(block, block.at('text'));
  if (isInResult) return { kind: 'other', ref: block.ref() };

  if (type.endsWith('tool_use') || type === 'toolCall') return callPart(block, block, type);
  if (type.endsWith('tool_result')) return resultPart(block, block, marks, type);
  if (type.endsWith('thinking')) return thinkingPart(block, block);
  const call = block.first('toolUse', 'functionCall', 'function_call');
  if (call.exists) return callPart(block, call);
  const result = block.first('toolResult', 'functionResponse', 'function_response');
  if (result.exists) return resultPart(block, result, marks);
  const reasoning = block.at('reasoningContent', 'reasoningText');
  return reasoning.exists ? thinkingPart(block, reasoning) : { kind: 'other', ref: block.ref() };
}

/** An empty string is no block at all. `marks` takes the cache marks. */
export function partsOf(content: Node, marks: Ref[] = [], isInResult = false): Part[] {
  if (content.string) return [textPart(content, content)];
  return content.items().flatMap((block) => partOf(block, marks, isInResult) ?? []);
}

/** An item of the Responses API that is no message. */
function itemOf(item: Node, type: string): Message | undefined {
  const ref = item.ref();
  const of = (role: Message['role'], part: Part): Message => ({
    ref,
    role,
    content: ref,
    parts: [part],
    cacheMarks: [],
  });
  if (type.endsWith('_call_output')) return of('user', resultPart(item, item, []));
  if (type.endsWith('_call')) return of('assistant', callPart(item, item));
  return type === 'reasoning' || item.at('encrypted_content').exists
    ? of('assistant', { kind: 'other', ref })
    : undefined;
}

/** Undefined for what is not a message. */
export function messageOf(node: Node): Message | undefined {
  const spelled = node.at('role').value;
  const role = ROLES.get(spelled);
  if (!role) return itemOf(node, node.at('type').string ?? '');
  const content = node.first('parts', 'content');
  const cacheMarks: Ref[] = [];
  const isResult = role === 'user' && spelled !== 'user';
  const parts = isResult ? [resultPart(node, node, cacheMarks)] : partsOf(content, cacheMarks);
  for (const call of node.at('tool_calls').items()) {
    const part = callPart(call, call);
    part.hasThoughtSignature ||= carriesSignature(node.value, 3);
    parts.push(part);
  }
  return {
    ref: node.ref(),
    role,
    model: stringAt(node.value, 'model'),
    content: content.ref(),
    parts,
    cacheMarks,
    hasReasoningKey: valueAt(node.value, 'reasoning_content') !== undefined,
    isPaused: node.at('stop_reason').value === 'pause_turn',
  };
}

export type PartOf<Kind> = Extract<Part, { kind: Kind }>;

/** In order, also from inside results. */
export function allParts(messages: readonly Message[]): Part[] {
  const all: Part[] = [];
  for (const { parts } of messages) {
    for (const part of parts) {
      all.push(part);
      if (part.kind === 'result') for (const inner of part.parts) all.push(inner);
    }
  }
  return all;
}

export function partsIn<Kind extends Part['kind']>(messages: readonly Message[], kind: Kind): PartOf<Kind>[] {
  return allParts(messages).filter((part): part is PartOf<Kind> => part.kind === kind);
}

/** Something that the person or the client said, rather than only the results of calls. */
export function isPrompt({ role, parts }: Message): boolean {
  return role === 'user' && !parts.some(({ kind }) => kind === 'result');
}

/** A provider joins neighbours of one role. These are the model's turns. */
export function responsesIn(messages: readonly Message[]): [Message, ...Message[]][] {
  const responses: [Message, ...Message[]][] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role !== 'assistant') continue;
    if (messages[index - 1]?.role === 'assistant') responses.at(-1)?.push(message);
    else responses.push([message]);
  }
  return responses;
}

/** What followed the last prompt that the model answered. A prompt that only got a refusal starts no turn. */
export function currentTurn(messages: readonly Message[]): Message[] {
  const answered = messages.findLastIndex(({ role }) => role === 'assistant');
  return messages.slice(messages.findLastIndex((message, index) => index < answered && isPrompt(message)) + 1);
}
