// What tells the payloads of the Responses API from other JSON.
import { isObject, valueAt } from '../../../source/node';
import { CLIENT_CALL, HOSTED_CALL } from './calls';
import { CLOSING_EVENTS, EVENT_PREFIX, OPENING_EVENTS, REQUEST_EVENT } from './events';
import { typeOfItem } from './items';

const LIFE_EVENTS = new Set([...OPENING_EVENTS, ...CLOSING_EVENTS]);

/** An application's own events may be called `response.sent`, but have none of these. */
export function isEvent(record: unknown): boolean {
  if (!isObject(record) || typeof record.type !== 'string' || !record.type.startsWith(EVENT_PREFIX)) return false;
  const response = isObject(record.response) ? record.response : {};
  return (
    'output_index' in record ||
    (typeof response.id === 'string' && LIFE_EVENTS.has(record.type.slice(EVENT_PREFIX.length))) ||
    'item_id' in record ||
    response.object === 'response' ||
    Array.isArray(response.output)
  );
}

/** In the text of every item of which `isOwnItem` holds. */
export const TELLING_NAME = /(?:_call|call_id|reasoning)"/;

/** An item that no other API has. */
export function isOwnItem(item: unknown): boolean {
  if (!isObject(item) || typeof item.type !== 'string') return false;
  if (item.type === 'program') return 'call_id' in item && 'code' in item;
  if (item.type === 'reasoning') return Array.isArray(item.summary) || 'encrypted_content' in item;
  return CLIENT_CALL.test(item.type.replace(/_output$/, '')) ? 'call_id' in item : HOSTED_CALL.test(item.type);
}

export function isMessage(item: unknown): boolean {
  return (
    typeOfItem(item) === 'message' && valueAt(item, 'role') !== undefined && valueAt(item, 'content') !== undefined
  );
}

export function isResponse(record: unknown): boolean {
  if (!isObject(record) || !Array.isArray(record.output)) return false;
  return (
    record.object === 'response' ||
    record.object === 'response.compaction' ||
    ('model' in record && record.output.some((item) => isOwnItem(item) || isMessage(item)))
  );
}

/** Requests for embeddings, speech and moderation have a `model` and an `input` too. */
const OTHER_MODELS = /embed|tts|moderation|rerank/i;

/** With a bare string as input, only the other keys tell a request from a config file or a line of a log. */
const REQUEST_KEY =
  /^(?:model|input|instructions|tools|tool_choice|text|reasoning|stream|store|include|background|conversation|previous_response_id|temperature|truncation|metadata|user|service_tier|safety_identifier|parallel_tool_calls|context_management|(?:max|top|prompt|stream)_\w+|prompt)$/;

export function isRequest(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { model, input } = record;
  if (record.type === REQUEST_EVENT) return input !== undefined;
  if (Array.isArray(input))
    return input.some((item) => isOwnItem(item) || (typeof model === 'string' && isMessage(item)));
  if (typeof input !== 'string' || typeof model !== 'string' || OTHER_MODELS.test(model)) return false;
  return Object.keys(record).every((key) => REQUEST_KEY.test(key));
}
