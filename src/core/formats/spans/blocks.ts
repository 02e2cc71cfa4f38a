// One block of a message's content, as the GenAI conventions or any provider or framework spells it.
import { oneLine } from '../../display/text';
import { isImage } from '../../model/content';
import { decoders } from '../../source/decoders';
import { type Node, valueAt } from '../../source/node';
import { firstAt, firstOf } from '../shared/nodes';
import type { MessagePart } from './adapter';

const CALL = /^(?:(?:server_|mcp_|custom_)?tool[-_](?:call|use)|function_call)$/;
const RESULT = /(?:tool[-_](?:call_response|result)|_call_(?:output|result))$/;
const MEDIA = /^(?:blob|uri|file)$/;

/** An image that is stored in the span is shown. Any other medium is named, and never fetched. */
function media(part: unknown): unknown {
  const [mimeType, content, modality, uri, file] = ['mime_type', 'content', 'modality', 'uri', 'file_id'].map((key) => {
    const value = valueAt(part, key);
    return typeof value === 'string' ? value : undefined;
  });
  if (content && mimeType?.startsWith('image/')) return { type: 'image', mimeType, data: content };
  return `(${oneLine([modality ?? 'file', uri ?? file ?? mimeType].filter(Boolean).join(': '), 500)})`;
}

const AS = decoders('spans.blocks', { media });

export function textParts(node: Node, role: string): MessagePart[] {
  return node.value === '' ? [] : [{ type: role === 'thinking' ? 'reasoning' : 'text', role, node }];
}

export function callOf(block: Node): MessagePart {
  const call = firstOf(block, 'function', 'function_call', 'functionCall', 'toolUse') ?? block;
  return {
    type: 'call',
    node: block,
    id: (firstOf(block, 'call_id', 'callId', 'id', 'toolCallId') ?? firstOf(call, 'id', 'toolUseId'))?.string ?? null,
    name: firstOf(call, 'name', 'toolName', 'tool.name')?.string ?? 'Tool without a name',
    input: firstOf(call, 'arguments', 'args', 'input', 'tool.args', 'server_tool_call'),
    isHosted:
      /^(?:server|mcp)_/.test(block.at('type').string ?? '') ||
      firstOf(block, 'builtin', 'providerExecuted')?.value === true,
  };
}

function resultOf(result: Node): MessagePart {
  const node = firstOf(result, 'response', 'result', 'output', 'content', 'server_tool_call_response') ?? result;
  const id = firstOf(result, 'call_id', 'callId', 'tool_use_id', 'toolCallId', 'toolUseId', 'id')?.string ?? null;
  const failed =
    result.at('is_error').value === true ||
    result.at('status').value === 'error' ||
    /^error-|_error$/.test(node.at('type').string ?? '');
  return { type: 'result', id, node, failed };
}

/** Responses keeps reasoning in lists of parts. Without any text, the block stands for reasoning that is hidden. */
function reasoningParts(block: Node, role: string): MessagePart[] {
  const listed = [...block.at('summary').items(), ...block.at('content').items()].map((part) => part.at('text'));
  const whole = firstAt(block, [['content'], ['text'], ['thinking'], ['reasoningContent', 'reasoningText', 'text']]);
  const texts = listed.length > 0 ? listed : [whole ?? block];
  return texts.map((node) => ({ type: 'reasoning', role, node }));
}

export function isCallOrResult(type: string): boolean {
  return CALL.test(type) || RESULT.test(type);
}

export function blockParts(block: Node, role: string): MessagePart[] {
  const type = block.at('type').string ?? '';
  if (CALL.test(type) || firstOf(block, 'function_call', 'functionCall', 'toolUse')) return [callOf(block)];
  const result = firstOf(block, 'function_response', 'functionResponse', 'toolResult');
  if (result || RESULT.test(type)) return [resultOf(result ?? block)];
  if (/reasoning$|thinking$/.test(type) || block.at('thought').value === true || block.at('reasoningContent').exists)
    return reasoningParts(block, role);
  if (type === 'compaction') return [{ type, node: block }];
  if (MEDIA.test(type) && firstOf(block, 'modality', 'uri')) return textParts(block.via(AS.media), role);
  const text = type === 'blob' ? null : firstOf(block, 'content', 'text', 'refusal');
  if (text) return textParts(text, role);
  return block.string !== undefined || isImage(block.value)
    ? textParts(block, role)
    : [{ type: 'unknown', node: block }];
}
