import { payloadsOf } from './containers/payloads';
import { plainChatDialect } from './dialects/openai-chat';
import type { Format } from './format';
import { messagesOf } from './shared/message-list';

/** A chat with no calls and no reasoning, which fits any provider. It is more often a prompt than a run. */
export const messages: Format = {
  id: 'messages',
  label: 'Chat messages',
  recognise: (head) => messagesOf(head) !== null,
  opensItself: () => false,
  ...payloadsOf(plainChatDialect),
};
