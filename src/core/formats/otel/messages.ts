// Where a span keeps its messages: in one attribute, in an attribute for each field, or in its events.
import { groupBy } from '../../lists';
import { AS_JSON } from '../../model/body';
import { constant, decoders } from '../../source/decoders';
import type { Node } from '../../source/node';
import { firstOf } from '../shared/nodes';
import type { MessagePart, Side } from '../spans/adapter';
import { callOf, textParts } from '../spans/blocks';
import { unquoted } from '../spans/fields';
import { contentParts, DEFAULT_ROLE, isMessage, messageParts, partsOf, stopParts } from '../spans/messages';
import { Attributes, eventsOf } from './attributes';
import { MESSAGE_NAMES } from './conventions';

const FLAT_MESSAGE = {
  input: /^(?:llm\.input_messages|llm\.prompts|gen_ai\.prompt)\.(\d+)\.(?:message\.)?(.+)$/,
  output: /^(?:llm\.output_messages|llm\.choices|gen_ai\.completion)\.(\d+)\.(?:message\.)?(.+)$/,
};
const FLAT_CONTENT = /^contents\.(\d+)\.(?:message_content\.)?(.+)$/;
const FLAT_CALL = /^tool_calls\.(\d+)\.(?:tool_call\.)?(?:function\.)?(.+)$/;

const AS = decoders('otel.messages', { image: (url: unknown) => ({ type: 'image', url }) });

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
  const get = (fields: Fields, ...keys: string[]): Node | null =>
    span.get(keys.flatMap((key) => fields.get(key) ?? []));
  const role = get(message, 'role')?.string ?? DEFAULT_ROLE[side];
  const content = get(message, 'content', 'refusal', 'prompt.text', 'completion.text');
  const id = get(message, 'tool_call_id')?.string;
  if (content && id) return [{ type: 'result', id, node: content }];
  const reasoning = get(message, 'reasoning');
  const parts = [
    ...(reasoning ? textParts(reasoning, 'thinking') : []),
    ...(content ? contentParts(content, role) : []),
  ];
  for (const block of elementsOf(message, FLAT_CONTENT)) {
    const [node, type, image] = [get(block, 'text'), get(block, 'type'), get(block, 'image.image.url')];
    if (type?.string === 'reasoning') parts.push({ type: 'reasoning', role, node: node ?? type.via(constant(null)) });
    else if (node) parts.push(...textParts(node, role));
    else if (image) parts.push(...textParts(image.via(AS.image), role));
  }
  // Before there were lists of calls, a message had one `function_call`.
  for (const call of [...elementsOf(message, FLAT_CALL), message]) {
    const node = call === message ? get(call, 'function_call_name', 'function_call.name') : get(call, 'name');
    const input = get(call, 'arguments', 'function_call_arguments_json', 'function_call.arguments');
    if (node?.string) parts.push({ type: 'call', node, id: get(call, 'id')?.string ?? null, name: node.string, input });
  }
  return parts;
}

/** OpenInference and OpenLLMetry give each field of each message an attribute of its own. */
function flatParts(span: Attributes, side: Side): MessagePart[] {
  const fields = span.names
    .filter((name) => FLAT_MESSAGE[side].test(name))
    .map((name): [string, string] => [name, name]);
  if (fields.length === 0) return [];
  return elementsOf(fields, FLAT_MESSAGE[side]).flatMap((message) => flatMessageParts(span, message, side));
}

/** Vercel's own attributes keep the three parts of a response apart. */
function vercelParts(span: Attributes): MessagePart[] {
  const [reasoning, text] = [span.get(['ai.response.reasoning']), span.get(['ai.response.text', 'ai.response.object'])];
  return [
    ...(reasoning ? textParts(reasoning, 'thinking') : []),
    ...(text ? textParts(text, DEFAULT_ROLE.output) : []),
    ...(span.get(['ai.response.toolCalls'])?.via(AS_JSON).items().map(callOf) ?? []),
  ];
}

/** A string, a list of parts, or Gemini's content, each perhaps as JSON text. */
function instructionParts(stored: Node | null): MessagePart[] {
  const value = stored?.string?.startsWith('"') ? stored.via(unquoted) : stored;
  const parts = value?.via(AS_JSON).at('parts');
  return value ? contentParts(parts?.exists ? parts : value, 'system') : [];
}

function attributeParts(holder: Attributes, side: Side): MessagePart[] {
  let parts = partsOf(holder.get(MESSAGE_NAMES[side]), side);
  if (parts.length === 0) parts = flatParts(holder, side);
  if (side === 'input') return [...instructionParts(holder.get(MESSAGE_NAMES.instructions)), ...parts];
  return parts.length > 0 ? parts : vercelParts(holder);
}

/** Older emitters write an event for each message. */
function eventParts(event: Attributes, side: Side): MessagePart[] {
  const name = event.owner.at('name').string ?? event.text(['event'])?.string ?? '';
  const role = side === 'input' ? /^gen_ai\.(\w+)\.message$/.exec(name)?.[1] : name === 'gen_ai.choice' && 'assistant';
  if (!role) return attributeParts(event, side);
  const body = event.get(['gen_ai.event.content'])?.via(AS_JSON);
  const inner = body && firstOf(body, 'message');
  if (body) return inner ? [...messageParts(inner, role), ...stopParts(body)] : messageParts(body, role);
  const [content, reason] = [event.get(['content', 'message']), event.get(['finish_reason'])];
  const stop: MessagePart[] = reason ? [{ type: 'stop', node: reason }] : [];
  if (!content) return stop;
  const decoded = content.via(AS_JSON);
  const blocks = Array.isArray(decoded.value) ? decoded : content;
  return [...(isMessage(decoded.value) ? messageParts(decoded, role) : contentParts(blocks, role)), ...stop];
}

export function messagesOf(span: Attributes, side: Side): MessagePart[] {
  const parts = attributeParts(span, side);
  return parts.length > 0 ? parts : eventsOf(span.owner).flatMap((event) => eventParts(new Attributes(event), side));
}
