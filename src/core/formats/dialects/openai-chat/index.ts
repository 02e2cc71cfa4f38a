import { isObject, valueAt } from '../../../source/node';
import type { Dialect } from '../dialect';
import { ChatConversation } from './conversation';
import { REASONING_FIELDS } from './reasoning';

/** A whole response or a chunk. Its `object` may be empty, absent or the provider's own word. */
export function isChatResponse(record: unknown): boolean {
  if (!isObject(record) || !Array.isArray(record.choices)) return false;
  if (typeof record.object === 'string' && record.object.startsWith('chat.completion')) return true;
  return record.choices.some(
    (choice) =>
      isObject(valueAt(choice, 'delta')) ||
      valueAt(choice, 'message', 'role') === 'assistant' ||
      (isObject(valueAt(choice, 'message')) && (valueAt(choice, 'finish_reason') !== undefined || 'usage' in record)),
  );
}

export function hasCallOrReasoning(message: unknown): boolean {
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

/** The Chat Completions API, as OpenAI and the compatible providers speak it. */
export const chatDialect: Dialect = {
  traits: { cacheAccounting: 'included' },
  historyKey: 'messages',
  recognise(value) {
    const messages = valueAt(value, 'messages') ?? value;
    return isChatResponse(value) || (Array.isArray(messages) && messages.some(hasCallOrReasoning));
  },
  holdsRequest: (body) => body.count('messages') !== null,
  holdsResponse: (body) => body.count('choices') !== null,
  isFromModel: (message) => message.at('role').value === 'assistant',
  open: (builder) => new ChatConversation(builder, false),
};

/** Roles and texts, for an unknown provider. It recognises nothing: a container chooses it when no other fits. */
export const plainChatDialect: Dialect = {
  ...chatDialect,
  traits: { cacheAccounting: 'unknown' },
  recognise: () => false,
  open: (builder) => new ChatConversation(builder, true),
};
