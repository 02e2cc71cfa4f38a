// The many spellings of a request's and a response's messages, as one flat list of pieces.
import { decodeJson } from '../../model/body';
import { isObject, memberOf, type Node } from '../../source/node';
import { Attributed, EVENT_LIST_KEYS } from './attributes';
import { NAMES } from './conventions';

export type Side = 'input' | 'output';

export type Piece =
  | { type: 'text' | 'reasoning'; role: string; node: Node }
  | { type: 'call'; node: Node; id: string | null; name: string; input: Node | null }
  | { type: 'result'; node: Node; id: string | null };

const FLAT_KEY = {
  input: /^(?:llm\.input_messages|gen_ai\.prompt)\.(\d+)\.(?:message\.)?(.+)$/,
  output: /^(?:llm\.output_messages|gen_ai\.completion)\.(\d+)\.(?:message\.)?(.+)$/,
};
const FLAT_PART = /^(contents|tool_calls)\.(\d+)\.(?:message_content\.|tool_call\.)?(?:function\.)?(.+)$/;
const DEFAULT_ROLE = { input: 'user', output: 'assistant' };
const MESSAGE_KEYS = ['role', 'parts', 'content', 'tool_calls', 'tool.name'];

function firstOf(node: Node, ...keys: string[]): Node | null {
  return keys.map((key) => node.at(key)).find(({ exists }) => exists) ?? null;
}

function callOf(part: Node): Piece {
  const call = firstOf(part, 'function', 'function_call', 'functionCall') ?? part;
  return {
    type: 'call',
    node: part,
    id: (firstOf(part, 'id', 'toolCallId') ?? call.at('id')).string ?? null,
    name: firstOf(call, 'name', 'toolName', 'tool.name')?.string ?? 'Tool without a name',
    input: firstOf(call, 'arguments', 'args', 'input', 'tool.args'),
  };
}

function pieceOf(part: Node, role: string): Piece {
  const type = part.at('type').string ?? '';
  if (/^tool[-_](?:call|use)$/.test(type) || firstOf(part, 'function_call', 'functionCall')) return callOf(part);
  const wrapped = firstOf(part, 'function_response', 'functionResponse');
  if (wrapped || /^tool[-_](?:call_response|result)$/.test(type)) {
    const result = wrapped ?? part;
    const id = firstOf(result, 'id', 'tool_use_id', 'toolCallId')?.string ?? null;
    return { type: 'result', id, node: firstOf(result, 'response', 'result', 'output', 'content') ?? result };
  }
  const isReasoning = type === 'reasoning' || type === 'thinking' || part.at('thought').value === true;
  const text = type === 'blob' ? null : firstOf(part, 'content', 'text', 'thinking');
  return { type: isReasoning ? 'reasoning' : 'text', role, node: text ?? part };
}

/** Instrumentation often writes a list of blocks into a field that is meant for text. */
function contentPieces(content: Node, role: string): Piece[] {
  const parts = (content.string?.startsWith('[') ? content.via(decodeJson) : content).items();
  const areBlocks = parts.length > 0 && parts.every((part) => part.at('type').exists);
  if (Array.isArray(content.value) || areBlocks) return parts.map((part) => pieceOf(part, role));
  return [{ type: 'text', role, node: content }];
}

function messagePieces(message: Node, defaultRole: string): Piece[] {
  if (message.at('tool.name').exists) return [callOf(message)];
  const role = message.at('role').string ?? defaultRole;
  const content = firstOf(message, 'parts', 'content');
  const answers = firstOf(message, 'tool_call_id')?.string;
  if (content && answers) return [{ type: 'result', id: answers, node: content }];
  return [...(content ? contentPieces(content, role) : []), ...message.at('tool_calls').items().map(callOf)];
}

function isMessage(value: unknown): boolean {
  return MESSAGE_KEYS.some((key) => memberOf(value, key) !== undefined);
}

/** A list of messages, a request or response around one, or else plain text. */
function listPieces(stored: Node | null, role: string): Piece[] {
  if (!stored) return [];
  const node = stored.via(decodeJson);
  if (isObject(node.value) && Object.keys(node.value).length === 0) return [];
  const inner =
    firstOf(node, 'messages', 'contents') ?? (node.at('content', 'parts').exists ? node.at('content') : node);
  const messages = Array.isArray(inner.value) ? inner.items() : [inner];
  if (!messages.every(({ value }) => isMessage(value))) return [{ type: 'text', role, node: stored }];
  return messages.flatMap((message) => messagePieces(message, role));
}

type Fields = Map<string, Node>;

function ensure<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

function inOrder<Value>(map: Map<number, Value>): Value[] {
  return [...map].sort(([a], [b]) => a - b).map(([, value]) => value);
}

function flatMessagePieces(fields: Fields, defaultRole: string): Piece[] {
  const role = fields.get('role')?.string ?? defaultRole;
  const contents = new Map<number, Fields>();
  const calls = new Map<number, Fields>();
  for (const [key, node] of fields) {
    const [, list, index, field] = FLAT_PART.exec(key) ?? [];
    if (field) ensure(list === 'contents' ? contents : calls, Number(index), (): Fields => new Map()).set(field, node);
  }
  const content = fields.get('content');
  const id = fields.get('tool_call_id')?.string;
  if (content && id) return [{ type: 'result', id, node: content }];
  const pieces = content ? contentPieces(content, role) : [];
  for (const part of inOrder(contents)) {
    const node = part.get('text');
    if (node) pieces.push({ type: part.get('type')?.string === 'reasoning' ? 'reasoning' : 'text', role, node });
  }
  for (const call of inOrder(calls)) {
    const node = call.get('name');
    const input = call.get('arguments') ?? null;
    if (node?.string) pieces.push({ type: 'call', node, id: call.get('id')?.string ?? null, name: node.string, input });
  }
  return pieces;
}

/** OpenInference and OpenLLMetry give each field of each message an attribute of its own. */
function flatPieces(span: Attributed, side: Side): Piece[] {
  const messages = new Map<number, Fields>();
  for (const name of span.attributes.names()) {
    const [, index, field] = FLAT_KEY[side].exec(name) ?? [];
    const node = field ? span.get([name]) : null;
    if (field && node) ensure(messages, Number(index), (): Fields => new Map()).set(field, node);
  }
  return inOrder(messages).flatMap((fields) => flatMessagePieces(fields, DEFAULT_ROLE[side]));
}

function attributePieces(holder: Attributed, side: Side): Piece[] {
  const listed = listPieces(holder.get(NAMES[`${side}Messages`]), DEFAULT_ROLE[side]);
  const pieces = listed.length > 0 ? listed : flatPieces(holder, side);
  const instructions = side === 'input' ? holder.get(NAMES.instructions) : null;
  return instructions ? [...contentPieces(instructions, 'system'), ...pieces] : pieces;
}

/** Older emitters write an event for each message. */
function eventPieces(node: Node, side: Side): Piece[] {
  const event = new Attributed(node);
  const name = node.at('name').string ?? event.attributes.text(['event']) ?? '';
  const role = side === 'input' ? /^gen_ai\.(\w+)\.message$/.exec(name)?.[1] : name === 'gen_ai.choice' && 'assistant';
  if (!role) return attributePieces(event, side);
  const body = event.get(['gen_ai.event.content'])?.via(decodeJson);
  if (body) return messagePieces(firstOf(body, 'message') ?? body, role);
  const content = event.get(['content', 'message']);
  if (!content) return [];
  const decoded = content.via(decodeJson);
  return isMessage(decoded.value)
    ? messagePieces(decoded, role)
    : contentPieces(Array.isArray(decoded.value) ? decoded : content, role);
}

/** From the first of the spans that recorded any; failing that, from a plain input or output value. */
export function piecesOf(spans: readonly Attributed[], side: Side): Piece[] {
  const sources = [
    (span: Attributed) => attributePieces(span, side),
    ({ node }: Attributed) =>
      (firstOf(node, ...EVENT_LIST_KEYS)?.items() ?? []).flatMap((event) => eventPieces(event, side)),
    (span: Attributed) => listPieces(span.get(NAMES[side]), DEFAULT_ROLE[side]),
  ];
  for (const source of sources) {
    for (const span of spans) {
      const pieces = source(span).filter(({ type, node }) => type !== 'text' || node.value !== '');
      if (pieces.length > 0) return pieces;
    }
  }
  return [];
}
