import type { Head } from '../source/head';
import { valueAt } from '../source/node';
import { payloadsOf } from './containers/payloads';
import { responsesDialect } from './dialects/openai-responses';
import { isEvent, isMessage, isOwnItem, isRequest, isResponse, TELLING_NAME } from './dialects/openai-responses/shapes';
import type { Format } from './format';
import { responsesMending } from './mending/requests';

function hasOwnItem(items: Iterable<unknown>): boolean {
  for (const item of items) if (isOwnItem(item)) return true;
  return false;
}

/** A request that holds nothing of the model's work. */
function isPrompt(record: unknown): boolean {
  const input = valueAt(record, 'input');
  return isRequest(record) && !isResponse(record) && !(Array.isArray(input) && hasOwnItem(input));
}

function isItemList(head: Head): boolean {
  const startsWithItem = head.records.slice(0, 3).some((item) => isOwnItem(item) || isMessage(item));
  return head.layout !== 'document' && startsWithItem && hasOwnItem(head.elements(undefined, { mark: TELLING_NAME }));
}

/** Streams, responses and requests of the Responses API. */
export const openAiResponses: Format = {
  id: 'openai-responses',
  label: 'OpenAI Responses',
  recognise: (head) =>
    head.records.some((record) => isEvent(record) || isResponse(record) || isRequest(record)) || isItemList(head),
  opensItself: (head) => !head.records.every(isPrompt) || hasOwnItem(head.elements('input', { mark: TELLING_NAME })),
  ...payloadsOf(responsesDialect),
  mending: responsesMending,
};
