// Spans hold messages as whatever library was traced spells them, so they are read loosely, into one flat list.
import { AS_JSON } from '../../model/body';
import { isObject, memberOf, type Node } from '../../source/node';
import { firstAt, firstOf, type Path } from '../shared/nodes';
import type { MessagePart, Side } from './adapter';
import { blockParts, callOf, isCallOrResult, textParts } from './blocks';

export const DEFAULT_ROLE = { input: 'user', output: 'assistant' };
const MESSAGE_KEYS = ['role', 'parts', 'content', 'tool_calls', 'tool.name'];
/** Where a request, a response or a framework's envelope keeps its messages. */
const WRAPPER_KEYS = ['messages', 'contents', 'choices', 'candidates', 'generations', 'message', 'kwargs'];
/** These hold messages only if they are lists. */
const LIST_KEYS = ['output', 'input', 'prompt'];
const SYSTEM: Path[] = [['system'], ['instructions'], ['config', 'system_instruction']];
const STOP: Path[] = [
  ['finish_reason'],
  ['finishReason'],
  ['stop_reason'],
  ['stopReason'],
  ['incomplete_details', 'reason'],
  ['response_metadata', 'finish_reason'],
];
const SPEAKER = /^(?:system|developer|user|human|assistant|ai|model|tool)$/;
const MAX_WRAPPERS = 8;
/** Exporters cut long attributes, which leaves no JSON. */
const CUT_MESSAGES = /^\s*\[\s*\{\s*"(?:role|parts)"\s*:/;

/** Instrumentation often writes a list of blocks into a field that is meant for text. */
export function contentParts(content: Node, role: string): MessagePart[] {
  const list = content.string?.startsWith('[') ? content.via(AS_JSON) : content;
  const blocks = list.items();
  const isTyped = content.string === '[]' || (blocks.length > 0 && blocks.every((each) => each.at('type').exists));
  const areBlocks = isTyped || Array.isArray(content.value);
  if (!areBlocks) return textParts(content, role);
  const parts: MessagePart[] = [];
  for (const block of blocks) for (const part of blockParts(block, role)) parts.push(part);
  return parts;
}

export function stopParts(holder: Node): MessagePart[] {
  const node = firstAt(holder, STOP);
  return node ? [{ type: 'stop', node }] : [];
}

/** LangChain gives the role as the type, or as the name of the class. Langfuse puts a tool's name in its place. */
function roleOf(message: Node): string | undefined {
  const role = message.at('role').string;
  if (role) return message.at('additional_kwargs').exists && !SPEAKER.test(role) ? 'tool' : role;
  const kind = message.at('lc').exists ? message.at('id').items().at(-1) : message.at('type');
  return SPEAKER.exec(kind?.string?.replace(/Message(?:Chunk)?$/, '').toLowerCase() ?? '')?.[0];
}

export function messageParts(message: Node, defaultRole: string): MessagePart[] {
  if (message.at('tool.name').exists) return [callOf(message)];
  const role = roleOf(message) ?? defaultRole;
  const content = firstOf(message, 'parts', 'content', 'refusal');
  const answered = message.at('tool_call_id').string;
  if (content && answered)
    return [{ type: 'result', id: answered, node: content, failed: message.at('status').value === 'error' }];
  const reasoning = firstOf(message, 'reasoning_content', 'reasoning');
  return [
    ...(reasoning?.string ? textParts(reasoning, 'thinking') : []),
    ...(content ? contentParts(content, role) : []),
    ...(message.at('function_call', 'name').exists ? [message] : message.at('tool_calls').items()).map(callOf),
    ...stopParts(message),
  ];
}

export function isMessage(value: unknown): boolean {
  return MESSAGE_KEYS.some((key) => memberOf(value, key) !== undefined);
}

function innerOf(node: Node): Node | undefined {
  const { value } = node;
  if (!isObject(value)) return undefined;
  if (memberOf(value.content, 'parts')) return node.at('content');
  if (memberOf(value.data, 'content') !== undefined && roleOf(node)) return node.at('data');
  const key =
    WRAPPER_KEYS.find((each) => value[each] && typeof value[each] === 'object') ??
    LIST_KEYS.find((each) => Array.isArray(value[each]));
  return key === undefined ? undefined : node.at(key);
}

/** Null for a value that holds something other than messages. */
function foundIn(node: Node, role: string, depth = 0): MessagePart[] | null {
  if (depth > MAX_WRAPPERS) return null;
  if (Array.isArray(node.value)) {
    const all: MessagePart[] = [];
    for (const item of node.items()) {
      const parts = item.exists ? foundIn(item, role, depth + 1) : [];
      if (!parts) return null;
      for (const part of parts) all.push(part);
    }
    return all;
  }
  const type = node.at('type').string ?? '';
  if (type === 'reasoning' || isCallOrResult(type)) return blockParts(node, 'assistant');
  const inner = innerOf(node);
  const parts = inner && foundIn(inner, roleOf(node) ?? role, depth + 1);
  if (parts) {
    const system = role === DEFAULT_ROLE.input && firstAt(node, SYSTEM);
    return [...(system ? contentParts(system, 'system') : []), ...parts, ...stopParts(node)];
  }
  if (isMessage(node.value)) return messageParts(node, role);
  if (type === 'Generation') return textParts(node.at('text'), role);
  // The last chunk of a stream may say only why it ended.
  return depth > 0 && firstAt(node, STOP) ? stopParts(node) : null;
}

/** A list of messages, a request or response around one, or else plain text. It may be JSON inside a string. */
export function partsOf(stored: Node | null, side: Side): MessagePart[] {
  if (!stored) return [];
  const node = stored.via(AS_JSON);
  if (isObject(node.value) && Object.keys(node.value).length === 0) return [];
  if (CUT_MESSAGES.test(node.string ?? '')) return [{ type: 'cut', node: stored }];
  return foundIn(node, DEFAULT_ROLE[side]) ?? textParts(stored, DEFAULT_ROLE[side]);
}
