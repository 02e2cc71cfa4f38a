import type { Node } from '../../../source/node';
import { digestOf } from '../../shared/digest';
import { firstOf } from '../../shared/nodes';
import type { Dialect } from '../dialect';
import { History } from './history';
import { hasOwnBlocks, isPayload } from './recognise';

/** The same for a message that is sent again, although its cache marks move and a string may become a block. */
function fingerprintOf(message: Node): string {
  const content = message.at('content');
  const parts = content.items().map((block) => firstOf(block, 'text', 'id', 'tool_use_id')?.string);
  return digestOf([message.at('role').string, content.string, ...parts].join(''));
}

/** Anthropic's Messages API. */
export const anthropicDialect: Dialect = {
  traits: { cacheAccounting: 'separate' },
  api: 'anthropic',
  historyKey: 'messages',
  recognise: (value) => isPayload(value) || (Array.isArray(value) && hasOwnBlocks(value)),
  holdsRequest: (body) => body.count('messages') !== null,
  holdsResponse: (body) => body.count('messages') === null && body.keys.includes('stop_reason'),
  isFromModel: (message) => message.at('role').value === 'assistant',
  // Clients edit the middle of a history as it grows, so only its two ends are compared.
  digest: (messages) => [...messages.slice(0, 1), ...messages.slice(-1)].map(fingerprintOf).join(),
  open: (builder) => new History(builder),
};
