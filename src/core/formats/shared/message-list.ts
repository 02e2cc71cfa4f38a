// What a list of chat messages looks like from the head of a file.
import type { Head } from '../../source/head';
import { isObject, valueAt } from '../../source/node';

const ROLES = new Set<unknown>(['system', 'developer', 'user', 'assistant', 'tool', 'function']);
const SAMPLE_SIZE = 8;

function isMessage(value: unknown): boolean {
  if (!isObject(value) || !ROLES.has(value.role)) return false;
  return (
    typeof value.content === 'string' ||
    Array.isArray(value.content) ||
    Array.isArray(value.tool_calls) ||
    isObject(value.function_call)
  );
}

/** Most of the first few decide, so that one damaged message doesn't. */
function isMessageList(list: unknown): boolean {
  if (!Array.isArray(list)) return false;
  const sample = list.slice(0, SAMPLE_SIZE);
  return sample.length > 0 && sample.filter(isMessage).length * 2 >= sample.length;
}

function* messagesOfRequests(records: Iterable<unknown>): Iterable<unknown> {
  for (const record of records) {
    const messages = valueAt(record, 'messages');
    if (Array.isArray(messages)) yield* messages;
  }
}

/** Every message in reach, or null if the file holds no list of them. */
export function messagesOf(head: Head): Iterable<unknown> | null {
  if (head.layout === 'document') return isMessageList(head.root.messages) ? head.elements('messages') : null;
  if (isMessageList(head.records)) return head.elements();
  const hasRequests = head.records.slice(0, SAMPLE_SIZE).some((record) => isMessageList(valueAt(record, 'messages')));
  return hasRequests ? messagesOfRequests(head.elements()) : null;
}
