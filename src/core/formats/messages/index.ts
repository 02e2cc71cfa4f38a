import type { Format } from '../format';
import { chatReaders } from '../openai-chat/reader';
import { messagesOf } from '../openai-chat/shapes';

/** A chat with no calls and no reasoning, which fits any provider. It is more often a prompt than a run. */
export const messages: Format = {
  id: 'messages',
  label: 'Chat messages',
  traits: { cacheAccounting: 'unknown' },
  recognise: (head) => messagesOf(head) !== null,
  opensItself: () => false,
  ...chatReaders(true),
};
