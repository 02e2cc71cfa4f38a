// Spans hold messages as whatever library was traced spells them, so they are read loosely, into one flat list.
import { AS_JSON } from '../../model/body';
import { isObject, memberOf, type Node } from '../../source/node';
import { firstOf } from '../shared/nodes';
import type { MessagePart, Side } from './adapter';

export const DEFAULT_ROLE = { input: 'user', output: 'assistant' };
const MESSAGE_KEYS = ['role', 'parts', 'content', 'tool_calls', 'tool.name'];

function callOf(part: Node): MessagePart {
  const call = firstOf(part, 'function', 'function_call', 'functionCall') ?? part;
  return {
    type: 'call',
    node: part,
    id: (firstOf(part, 'id', 'toolCallId') ?? call.at('id')).string ?? null,
    name: firstOf(call, 'name', 'toolName', 'tool.name')?.string ?? 'Tool without a name',
    input: firstOf(call, 'arguments', 'args', 'input', 'tool.args'),
  };
}

export function textParts(node: Node, role: string): MessagePart[] {
  return node.value === '' ? [] : [{ type: 'text', role, node }];
}

function blockParts(block: Node, role: string): MessagePart[] {
  const type = block.at('type').string ?? '';
  if (/^tool[-_](?:call|use)$/.test(type) || firstOf(block, 'function_call', 'functionCall')) return [callOf(block)];
  const wrapped = firstOf(block, 'function_response', 'functionResponse');
  if (wrapped || /^tool[-_](?:call_response|result)$/.test(type)) {
    const result = wrapped ?? block;
    const id = firstOf(result, 'id', 'tool_use_id', 'toolCallId')?.string ?? null;
    return [{ type: 'result', id, node: firstOf(result, 'response', 'result', 'output', 'content') ?? result }];
  }
  const isReasoning = type === 'reasoning' || type === 'thinking' || block.at('thought').value === true;
  const node = (type === 'blob' ? null : firstOf(block, 'content', 'text', 'thinking')) ?? block;
  return isReasoning ? [{ type: 'reasoning', role, node }] : textParts(node, role);
}

/** Instrumentation often writes a list of blocks into a field that is meant for text. */
export function contentParts(content: Node, role: string): MessagePart[] {
  const blocks = (content.string?.startsWith('[') ? content.via(AS_JSON) : content).items();
  const areBlocks =
    Array.isArray(content.value) || (blocks.length > 0 && blocks.every((each) => each.at('type').exists));
  return areBlocks ? blocks.flatMap((block) => blockParts(block, role)) : textParts(content, role);
}

export function messageParts(message: Node, defaultRole: string): MessagePart[] {
  if (message.at('tool.name').exists) return [callOf(message)];
  const role = message.at('role').string ?? defaultRole;
  const content = firstOf(message, 'parts', 'content');
  const answered = message.at('tool_call_id').string;
  if (content && answered) return [{ type: 'result', id: answered, node: content }];
  return [...(content ? contentParts(content, role) : []), ...message.at('tool_calls').items().map(callOf)];
}

export function isMessage(value: unknown): boolean {
  return MESSAGE_KEYS.some((key) => memberOf(value, key) !== undefined);
}

/** A list of messages, a request or response around one, or else plain text. It may be JSON inside a string. */
export function partsOf(stored: Node | null, side: Side): MessagePart[] {
  if (!stored) return [];
  const role = DEFAULT_ROLE[side];
  const node = stored.via(AS_JSON);
  if (isObject(node.value) && Object.keys(node.value).length === 0) return [];
  const inner =
    firstOf(node, 'messages', 'contents') ?? (node.at('content', 'parts').exists ? node.at('content') : node);
  const messages = Array.isArray(inner.value) ? inner.items() : [inner];
  if (!messages.every(({ value }) => isMessage(value))) return textParts(stored, role);
  return messages.flatMap((message) => messageParts(message, role));
}
