import type { Head } from '../source/head';
import { isObject } from '../source/node';
import { payloadsOf } from './containers/payloads';
import { chatDialect, hasCallOrReasoning, isChatResponse } from './dialects/openai-chat';
import type { Format } from './format';
import { messagesOf } from './shared/message-list';

/** A stream may fail before its first chunk. */
function isFailedStream({ layout, root }: Head): boolean {
  const { error } = root;
  if (layout !== 'sse' || 'type' in root || !isObject(error)) return false;
  return typeof error.message === 'string' && ('type' in error || 'code' in error);
}

function recognise(head: Head): boolean {
  if (head.records.some(isChatResponse) || isFailedStream(head)) return true;
  for (const message of messagesOf(head) ?? []) if (hasCallOrReasoning(message)) return true;
  return false;
}

/** Streams, responses and requests of the Chat Completions API, from OpenAI or a compatible provider. */
export const openAiChat: Format = {
  id: 'openai-chat',
  label: 'OpenAI Chat Completions',
  recognise,
  ...payloadsOf(chatDialect),
};
