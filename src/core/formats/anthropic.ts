import type { Head } from '../source/head';
import { valueAt } from '../source/node';
import { payloadsOf } from './containers/payloads';
import { anthropicDialect } from './dialects/anthropic';
import { hasOwnBlocks, isErrorEvent, isPayload, TELLING_NAME } from './dialects/anthropic/recognise';
import type { Format } from './format';
import { anthropicMending } from './mending/requests';

function recognise(head: Head): boolean {
  const { records, layout } = head;
  if (records.some(isPayload)) return true;
  // A stream may fail before its message starts.
  const isFailedStream =
    records.some(isErrorEvent) && records.every((record) => isErrorEvent(record) || valueAt(record, 'type') === 'ping');
  if (isFailedStream || layout === 'sse') return isFailedStream;
  const holdsOwn = (key?: string): boolean => hasOwnBlocks(head.elements(key, { mark: TELLING_NAME }));
  return holdsOwn() || (layout === 'document' && holdsOwn('messages'));
}

/** Anthropic's Messages API: streams, whole responses, request bodies and bare lists of messages. */
export const anthropic: Format = {
  id: 'anthropic',
  label: 'Anthropic Messages',
  recognise,
  ...payloadsOf(anthropicDialect),
  mending: anthropicMending,
};
