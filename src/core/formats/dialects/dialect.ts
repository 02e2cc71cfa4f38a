import type { Builder } from '../../model/builder';
import type { Api } from '../../model/requests';
import type { Traits } from '../../model/trace';
import type { JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';

/** How one API spells its messages and streams. It knows nothing of the file around them. */
export interface Dialect {
  readonly traits: Traits;
  /** Only for a provider's own API. */
  readonly api?: Api;
  /** The member of a request that holds its messages. */
  readonly historyKey: string;
  /** Whether a request, response, list of messages or stream event is spelled as in no other dialect. Never throws. */
  recognise(value: unknown): boolean;
  /** A logged body may hold both a request and the response to it. */
  holdsRequest(body: JsonDocument): boolean;
  holdsResponse(body: JsonDocument): boolean;
  isFromModel(message: Node): boolean;
  /** Equal for a history and the same history sent again. Without it, the two must be equal as JSON. */
  digest?(messages: readonly Node[]): string;
  /** Whether the provider stores the history, so that the request goes on from it without repeating it. */
  continuesStored?(request: JsonDocument): boolean;
  /** Starts one conversation, which shares no call ids with any other. */
  open(builder: Builder): Conversation;
}

/** A body is a whole request or response. Whatever is neither a body nor a message counts as an event. */
export type RecordKind = 'body' | 'message' | 'event';

/** Reads the parts of one conversation in the order in which they were sent. Generators yield where loading may pause. */
export interface Conversation {
  /** For a container that mixes the kinds. The answer may depend on what was read before. */
  kindOf(record: Node): RecordKind;
  /** The first `repeated` messages of its history are shown already. */
  request(request: JsonDocument, repeated: number): Iterable<void>;
  response(response: JsonDocument): Iterable<void>;
  /** One message of a history that comes without a request. */
  message(message: Node): void;
  /** One event of a stream. A record that it doesn't know becomes a note; a damaged one has no value. */
  event(event: Node): void;
  /** No more events will come for the response that is being streamed, if there is one. */
  endStream?(): void;
  /** No more messages will come, so a result that is lacking now will stay so. */
  endHistory?(): void;
}
