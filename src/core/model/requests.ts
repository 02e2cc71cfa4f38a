import type { Ref } from '../source/node';

/** The providers' own APIs. Each makes demands of its own on a history. */
export type Api = 'anthropic' | 'bedrock' | 'chat' | 'responses' | 'gemini';

/** A request as it was sent. The rules read it again, and only if no answer shows that it was accepted. */
export interface SentRequest {
  api: Api;
  body: Ref;
  messages: Ref;
  /** For the APIs that name it in the URL, and not in the body. */
  model?: string;
  /** The id of its first event, and of the first event after it. */
  startsAt: number;
  endsAt: number;
  /** Where its conversation began. */
  opensAt: number;
  /** A later request goes on from it, or sends it again. */
  isSuperseded: boolean;
}
