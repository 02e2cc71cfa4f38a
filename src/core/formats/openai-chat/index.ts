import type { Head } from '../../source/head';
import { isObject, valueAt } from '../../source/node';
import type { Format } from '../format';
import { chatReaders } from './reader';
import { REASONING_FIELDS } from './reasoning';
import { messagesOf } from './shapes';

/** `object` may be empty, absent or the provider's own word. */
function isResponse(record: unknown): boolean {
  if (!isObject(record) || !Array.isArray(record.choices)) return false;
  if (typeof record.object === 'string' && record.object.startsWith('chat.completion')) return true;
  return record.choices.some(
    (choice) =>
      isObject(valueAt(choice, 'delta')) ||
      valueAt(choice, 'message', 'role') === 'assistant' ||
      (isObject(valueAt(choice, 'message')) && (valueAt(choice, 'finish_reason') !== undefined || 'usage' in record)),
  );
}

function hasCallOrReasoning(message: unknown): boolean {
  if (!isObject(message)) return false;
  const { role, content } = message;
  if (role === 'tool' || role === 'function') return 'tool_call_id' in message || typeof content === 'string';
  if (role !== 'assistant') return false;
  return (
    isObject(message.function_call) ||
    valueAt(message, 'tool_calls', 0) !== undefined ||
    valueAt(message, 'reasoning_details', 0) !== undefined ||
    Array.isArray(valueAt(content, 0, 'thinking')) ||
    REASONING_FIELDS.some((key) => typeof message[key] === 'string' && message[key] !== '')
  );
}

/** A stream may fail before its first chunk. */
function isFailedStream({ layout, root }: Head): boolean {
  const { error } = root;
  return (
    layout === 'sse' &&
    !('type' in root) &&
    isObject(error) &&
    typeof error.message === 'string' &&
    ('type' in error || 'code' in error)
  );
}

function recognise(head: Head): boolean {
  if (head.records.some(isResponse) || isFailedStream(head)) return true;
  for (const message of messagesOf(head) ?? []) if (hasCallOrReasoning(message)) return true;
  return false;
}

/** Streams, responses and requests of the Chat Completions API, from OpenAI or a compatible provider. */
export const openAiChat: Format = {
  id: 'openai-chat',
  label: 'OpenAI Chat Completions',
  traits: { cacheAccounting: 'included', checks: ['invalid-arguments', 'provider-error', 'output-truncated'] },
  recognise,
  ...chatReaders(false),
};
