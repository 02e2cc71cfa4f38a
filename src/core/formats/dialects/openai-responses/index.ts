import type { Dialect } from '../dialect';
import { ResponsesConversation, storedConversationOf } from './conversation';
import { EVENT_PREFIX } from './events';
import { isFromModel } from './items';
import { isEvent, isOwnItem, isRequest, isResponse } from './shapes';

/** OpenAI's Responses API. */
export const responsesDialect: Dialect = {
  traits: { cacheAccounting: 'included' },
  historyKey: 'input',
  recognise: (value) =>
    Array.isArray(value) ? value.some(isOwnItem) : isEvent(value) || isResponse(value) || isRequest(value),
  holdsRequest: (body) => body.keys.includes('input') && !body.get('type').string?.startsWith(EVENT_PREFIX),
  holdsResponse: (body) => body.count('output') !== null && !body.get('type').string?.startsWith(EVENT_PREFIX),
  isFromModel,
  continuesStored: (request) => storedConversationOf(request) !== undefined,
  open: (builder) => new ResponsesConversation(builder),
};
