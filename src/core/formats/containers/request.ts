import type { Builder } from '../../model/builder';
import type { SentRequest } from '../../model/requests';
import type { JsonDocument } from '../../source/document';
import { refAt } from '../../source/node';
import type { Conversation, Dialect } from '../dialects/dialect';

const MODEL_IN_URL = /\/models?\/([^/]+?)(?::[a-z]+|\/[a-z-]+)(?:\?|$)/i;

export interface Sending {
  /** How many of its messages are shown already. */
  repeated?: number;
  url?: string;
  /** The last request of its conversation. */
  previous?: SentRequest;
}

/** Shows a request, and notes where it is for the rules on what a provider refuses. */
export function* readRequest(
  builder: Builder,
  conversation: Conversation,
  { api, historyKey }: Dialect,
  request: JsonDocument,
  { repeated = 0, url, previous }: Sending = {},
): Iterable<void> {
  const startsAt = builder.trace.events.length;
  yield* conversation.request(request, repeated);
  if (!api || !request.isWhole) return;
  if (previous) previous.isSuperseded = true;
  builder.saw.requests.push({
    api,
    body: request.ref,
    messages: request.keys.includes(historyKey) ? refAt(request.ref, historyKey) : request.get(historyKey).ref(),
    model: url && MODEL_IN_URL.exec(url)?.[1],
    startsAt,
    endsAt: builder.trace.events.length,
    opensAt: previous?.opensAt ?? startsAt,
    isSuperseded: false,
  });
}
