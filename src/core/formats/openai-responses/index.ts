import type { Head } from '../../source/head';
import { isObject, valueAt } from '../../source/node';
import type { Format } from '../format';
import { CLIENT_CALLS, HOSTED_CALLS } from '../dialects/openai-responses/calls';
import { typeOfItem } from '../dialects/openai-responses/items';
import { CLOSING_EVENTS, OPENING_EVENTS } from './events';
import { EVENT_PREFIX, ResponsesReader } from './reader';

const LIFE_EVENTS = new Set([...OPENING_EVENTS, ...CLOSING_EVENTS]);

/** An application's own events may be called `response.sent`, but have none of these. */
function isEvent(record: unknown): boolean {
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

/** An item that no other API has. */
function isWork(item: unknown): boolean {
  if (!isObject(item) || typeof item.type !== 'string') return false;
  if (item.type === 'reasoning') return Array.isArray(item.summary) || 'encrypted_content' in item;
  return CLIENT_CALLS.has(item.type.replace(/_output$/, '')) ? 'call_id' in item : HOSTED_CALLS.has(item.type);
}

function isMessage(item: unknown): boolean {
  return (
    typeOfItem(item) === 'message' && valueAt(item, 'role') !== undefined && valueAt(item, 'content') !== undefined
  );
}

function isResponse(record: unknown): boolean {
  if (!isObject(record) || !Array.isArray(record.output)) return false;
  return (
    record.object === 'response' || ('model' in record && record.output.some((item) => isWork(item) || isMessage(item)))
  );
}

/** Requests for embeddings, speech and moderation have a `model` and an `input` too. */
const OTHER_MODELS = /embed|tts|moderation|rerank/i;

/** With a bare string as input, only the other keys tell a request from a config file or a line of a log. */
const REQUEST_KEY =
  /^(?:model|input|instructions|tools|tool_choice|text|reasoning|stream|store|include|background|conversation|previous_response_id|temperature|truncation|metadata|user|service_tier|safety_identifier|parallel_tool_calls|context_management|(?:max|top|prompt|stream)_\w+|prompt)$/;

function isRequest(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { model, input } = record;
  if (Array.isArray(input)) return input.some((item) => isWork(item) || (typeof model === 'string' && isMessage(item)));
  if (typeof input !== 'string' || typeof model !== 'string' || OTHER_MODELS.test(model)) return false;
  return Object.keys(record).every((key) => REQUEST_KEY.test(key));
}

function someIsWork(items: Iterable<unknown>): boolean {
  for (const item of items) if (isWork(item)) return true;
  return false;
}

function isPrompt(record: unknown): boolean {
  const input = valueAt(record, 'input');
  return isRequest(record) && !isResponse(record) && !(Array.isArray(input) && someIsWork(input));
}

function isItemList(head: Head): boolean {
  const first = head.records.slice(0, 3);
  return (
    head.layout !== 'document' && first.some((item) => isWork(item) || isMessage(item)) && someIsWork(head.elements())
  );
}

/** Streams, responses and requests of the Responses API. */
export const openAiResponses: Format = {
  id: 'openai-responses',
  label: 'OpenAI Responses',
  traits: {
    cacheAccounting: 'included',
    checks: [
      'invalid-arguments',
      'provider-error',
      'output-truncated',
      'fragments-mismatch',
      'orphan-reasoning',
      'duplicate-event-id',
    ],
  },
  recognise: (head) =>
    head.records.some((record) => isEvent(record) || isResponse(record) || isRequest(record)) || isItemList(head),
  opensItself: (head) => !head.records.every(isPrompt) || someIsWork(head.elements('input')),
  readDocument: (document, { builder }) => new ResponsesReader(builder).document(document),
  readRecords: ({ builder }) => new ResponsesReader(builder),
};
