// Where a span keeps its messages: in one attribute, in an attribute for each field, or in its events.
import { groupBy } from '../../lists';
import { AS_JSON } from '../../model/body';
import type { Node } from '../../source/node';
import { firstOf } from '../shared/nodes';
import type { MessagePart, Side } from '../spans/adapter';
import { contentParts, DEFAULT_ROLE, isMessage, messageParts, partsOf, textParts } from '../spans/messages';
import { Attributes, eventsOf } from './attributes';
import { MESSAGE_NAMES } from './conventions';

const FLAT_MESSAGE = {
  input: /^(?:llm\.input_messages|gen_ai\.prompt)\.(\d+)\.(?:message\.)?(.+)$/,
  output: /^(?:llm\.output_messages|gen_ai\.completion)\.(\d+)\.(?:message\.)?(.+)$/,
};
const FLAT_CONTENT = /^contents\.(\d+)\.(?:message_content\.)?(.+)$/;
const FLAT_CALL = /^tool_calls\.(\d+)\.(?:tool_call\.)?(?:function\.)?(.+)$/;

/** The names of attributes, by what is left of each after a prefix. */
type Fields = Map<string, string>;

/** `pattern` captures an element's index and the rest of the name. */
function elementsOf(fields: Iterable<[string, string]>, pattern: RegExp): Fields[] {
  const matches = [...fields].flatMap(([rest, name]) => {
    const [, index, field] = pattern.exec(rest) ?? [];
    return field ? { index: Number(index), field, name } : [];
  });
  return [...groupBy(matches, ({ index }) => index)]
    .sort(([a], [b]) => a - b)
    .map(([, members]) => new Map(members.map(({ field, name }) => [field, name])));
}

function flatMessageParts(span: Attributes, message: Fields, side: Side): MessagePart[] {
  const get = (fields: Fields, field: string): Node | null => span.get([fields.get(field) ?? '']);
  const role = get(message, 'role')?.string ?? DEFAULT_ROLE[side];
  const content = get(message, 'content');
  const id = get(message, 'tool_call_id')?.string;
  if (content && id) return [{ type: 'result', id, node: content }];
  const parts = content ? contentParts(content, role) : [];
  for (const block of elementsOf(message, FLAT_CONTENT)) {
    const node = get(block, 'text');
    if (node && get(block, 'type')?.string === 'reasoning') parts.push({ type: 'reasoning', role, node });
    else if (node) parts.push(...textParts(node, role));
  }
  for (const call of elementsOf(message, FLAT_CALL)) {
    const node = get(call, 'name');
    const input = get(call, 'arguments');
    if (node?.string) parts.push({ type: 'call', node, id: get(call, 'id')?.string ?? null, name: node.string, input });
  }
  return parts;
}

/** OpenInference and OpenLLMetry give each field of each message an attribute of its own. */
function flatParts(span: Attributes, side: Side): MessagePart[] {
  const fields = span.names.map((name): [string, string] => [name, name]);
  return elementsOf(fields, FLAT_MESSAGE[side]).flatMap((message) => flatMessageParts(span, message, side));
}

function attributeParts(holder: Attributes, side: Side): MessagePart[] {
  const listed = partsOf(holder.get(MESSAGE_NAMES[side]), side);
  const parts = listed.length > 0 ? listed : flatParts(holder, side);
  const instructions = side === 'input' ? holder.get(MESSAGE_NAMES.instructions) : null;
  return instructions ? [...contentParts(instructions, 'system'), ...parts] : parts;
}

/** Older emitters write an event for each message. */
function eventParts(event: Attributes, side: Side): MessagePart[] {
  const name = event.owner.at('name').string ?? event.text(['event'])?.string ?? '';
  const role = side === 'input' ? /^gen_ai\.(\w+)\.message$/.exec(name)?.[1] : name === 'gen_ai.choice' && 'assistant';
  if (!role) return attributeParts(event, side);
  const body = event.get(['gen_ai.event.content'])?.via(AS_JSON);
  if (body) return messageParts(firstOf(body, 'message') ?? body, role);
  const content = event.get(['content', 'message']);
  if (!content) return [];
  const decoded = content.via(AS_JSON);
  return isMessage(decoded.value)
    ? messageParts(decoded, role)
    : contentParts(Array.isArray(decoded.value) ? decoded : content, role);
}

export function messagesOf(span: Attributes, side: Side): MessagePart[] {
  const parts = attributeParts(span, side);
  return parts.length > 0 ? parts : eventsOf(span.owner).flatMap((event) => eventParts(new Attributes(event), side));
}
