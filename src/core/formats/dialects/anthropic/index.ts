import { createHash } from 'node:crypto';
import type { Node } from '../../../source/node';
import type { Dialect } from '../dialect';
import { History } from './history';
import { hasOwnBlocks, isPayload } from './recognise';

/** The same for a message that is sent again, although its cache marks move and a string may become a block. */
function fingerprintOf(message: Node): string {
  const content = message.at('content');
  const hash = createHash('sha256').update(message.at('role').string ?? '');
  hash.update(content.string ?? '');
  for (const block of content.items()) {
    hash.update(block.at('text').string ?? block.at('id').string ?? block.at('tool_use_id').string ?? '');
  }
  return hash.digest('base64');
}

/** Anthropic's Messages API. */
export const anthropicDialect: Dialect = {
  traits: { cacheAccounting: 'separate' },
  historyKey: 'messages',
  recognise: (value) => isPayload(value) || (Array.isArray(value) && hasOwnBlocks(value)),
  holdsRequest: (body) => body.count('messages') !== null,
  holdsResponse: (body) => body.count('messages') === null && body.keys.includes('stop_reason'),
  isFromModel: (message) => message.at('role').value === 'assistant',
  // Clients edit the middle of a history as it grows, so only its two ends are compared.
  digest: (messages) => [...messages.slice(0, 1), ...messages.slice(-1)].map(fingerprintOf).join(),
  open: (builder) => new History(builder),
};
