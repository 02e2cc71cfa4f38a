import type { Head } from '../source/head';
import { isObject, valueAt } from '../source/node';
import { isMessageList } from './containers/history';
import { payloadsOf } from './containers/payloads';
import {
  chatDialect,
  hasCallOrReasoning,
  isChatResponse,
  plainChatDialect,
  TELLING_NAME,
} from './dialects/openai-chat';
import type { Format } from './format';
import { chatMending } from './mending/requests';

const SAMPLE_SIZE = 8;

function* messagesOfRequests(records: Iterable<unknown>): Iterable<unknown> {
  for (const record of records) {
    const messages = valueAt(record, 'messages');
    if (Array.isArray(messages)) yield* messages;
  }
}

/** Every message in reach that may hold a call or reasoning, or null if the file holds no list of them. */
function messagesOf(head: Head): Iterable<unknown> | null {
  const marked = (key?: string): Iterable<unknown> => head.elements(key, { mark: TELLING_NAME });
  if (head.layout === 'document') return isMessageList(head.root.messages) ? marked('messages') : null;
  if (isMessageList(head.records)) return marked();
  const hasRequests = head.records.slice(0, SAMPLE_SIZE).some((record) => isMessageList(valueAt(record, 'messages')));
  return hasRequests ? messagesOfRequests(marked()) : null;
}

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
  mending: chatMending,
};

/** A chat with no calls and no reasoning, which fits any provider. It is more often a prompt than a run. */
export const messages: Format = {
  id: 'messages',
  label: 'Chat messages',
  recognise: (head) => messagesOf(head) !== null,
  isFallback: true,
  opensItself: () => false,
  ...payloadsOf(plainChatDialect),
  mending: chatMending,
};
