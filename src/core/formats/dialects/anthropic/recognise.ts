import { isObject, valueAt } from '../../../source/node';

/** How many records without a role may come first before a list is taken for something else. */
const MAX_NON_MESSAGES = 32;

function isStreamEvent(record: unknown): boolean {
  if (!isObject(record)) return false;
  if (record.type === 'message_start')
    return isObject(record.message) && (record.message.role ?? 'assistant') === 'assistant';
  if (record.type === 'content_block_start') return 'index' in record && isObject(record.content_block);
  return record.type === 'content_block_delta' && 'index' in record && isObject(record.delta);
}

export function isErrorEvent(record: unknown): boolean {
  const kind = valueAt(record, 'error', 'type');
  return valueAt(record, 'type') === 'error' && typeof kind === 'string' && kind.endsWith('_error');
}

function isResponse(record: unknown): boolean {
  return isObject(record) && record.type === 'message' && Array.isArray(record.content) && 'stop_reason' in record;
}

/** Text and image blocks fit other providers too. Mistral's `thinking` holds a list. */
function isOwnBlock(block: unknown): boolean {
  if (!isObject(block) || typeof block.type !== 'string') return false;
  if (block.type.endsWith('tool_use')) return 'name' in block || 'input' in block;
  if (block.type.endsWith('tool_result')) return 'tool_use_id' in block;
  return block.type === 'redacted_thinking' || (block.type === 'thinking' && typeof block.thinking === 'string');
}

/** In the text of every message that decides `hasOwnBlocks`, either way. */
export const TELLING_NAME = /(?:tool|tool_use|tool_result|tool_calls|thinking|stop_reason)"/;

export function hasOwnBlocks(messages: Iterable<unknown>): boolean {
  let nonMessages = 0;
  for (const message of messages) {
    if (!isObject(message) || typeof message.role !== 'string') {
      if (++nonMessages > MAX_NON_MESSAGES) return false;
    } else if (message.role === 'tool' || Array.isArray(message.tool_calls)) return false;
    else if (isResponse(message) || (Array.isArray(message.content) && message.content.some(isOwnBlock))) return true;
  }
  return false;
}

/** A stream's event, a response or a request. */
export function isPayload(value: unknown): boolean {
  const messages = valueAt(value, 'messages');
  return isStreamEvent(value) || isResponse(value) || (Array.isArray(messages) && hasOwnBlocks(messages));
}
