import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { JsonDocument } from '../../../source/document';
import { STREAM_DONE } from '../../../source/sse';
import { isObject, type Node } from '../../../source/node';
import type { Conversation, Dialect, RecordKind } from '../dialect';
import { readNewMessages } from '../new-messages';
import { CLOSING_EVENTS, EVENT_PREFIX, OPENING_EVENTS, REQUEST_EVENT, STEERING_EVENT } from './events';
import { ResponsesHistory } from './history';
import { isFromModel, readItem, typeOfItem } from './items';
import { readWholeResponse } from './outcome';
import { isEvent, isOwnItem, isRequest, isResponse } from './shapes';
import { StreamedResponse } from './streamed-response';

function storedConversationOf(request: JsonDocument): Node | undefined {
  return ['previous_response_id', 'conversation'].map((key) => request.get(key)).find((node) => node.value);
}

function isStreamEvent(body: JsonDocument): boolean {
  const type = body.get('type').string ?? '';
  return type.startsWith(EVENT_PREFIX) && type !== REQUEST_EVENT;
}

class ResponsesConversation implements Conversation {
  /** The latest response of each lane. Only a WebSocket has several, which its events name. */
  private readonly lanes = new Map<string | undefined, StreamedResponse>();
  private history: ResponsesHistory | null = null;

  constructor(private readonly builder: Builder) {}

  kindOf({ value }: Node): RecordKind {
    const type = typeOfItem(value);
    if (type === REQUEST_EVENT) return 'body';
    if (type === undefined)
      return isObject(value) && (Array.isArray(value.output) || 'input' in value) ? 'body' : 'event';
    return this.lanes.size > 0 || type === 'error' || type.startsWith(EVENT_PREFIX) ? 'event' : 'message';
  }

  *request(request: JsonDocument, repeated: number): Iterable<void> {
    const { builder } = this;
    this.lanes.delete(request.get('stream_id').string);
    const stored = storedConversationOf(request);
    builder.pairBy({ allowsOrphans: stored !== undefined });
    if (repeated === 0 || !this.history) {
      this.history = new ResponsesHistory(builder, request.get('model').string);
      const instructions = request.get('instructions');
      if (instructions.value) builder.marker(instructions, 'system', 'Instructions', instructions);
      if (stored) builder.marker(stored, 'info', 'Continues a conversation that the provider stores', stored);
    }
    if (request.count('input') === null) builder.user(request.get('input'), request.get('input'));
    const { history } = this;
    yield* readNewMessages(request.items('input'), repeated, (item) => history.read(item));
    if (request.isWhole) this.history.endRequest();
  }

  response(response: JsonDocument): Iterable<void> {
    this.lanes.clear();
    return readWholeResponse(this.builder, response);
  }

  message(item: Node): void {
    (this.history ??= new ResponsesHistory(this.builder, undefined)).read(item);
  }

  event(event: Node): void {
    const streamed = this.lanes.get(event.at('stream_id').string);
    const type = typeOfItem(event.value);
    if (event.value === undefined) for (const { order } of this.lanes.values()) order.noteLoss();
    else if (event.value === STREAM_DONE && streamed) streamed.round.alsoAt(event.ref());
    else if (type && STEERING_EVENT.test(type)) this.readSteering(event, type, streamed);
    else if (type?.startsWith(EVENT_PREFIX)) this.readEvent(event, type.slice(EVENT_PREFIX.length));
    else if (type === 'error' || (type === undefined && event.at('error').exists)) this.readEvent(event, 'error');
    else if (streamed?.isOpen) streamed.read(event, 'Unknown event');
    else this.builder.unknown(event, oneLine(type ?? 'Unknown record', 60));
  }

  /** Input that the client adds to a response under way, or the server's receipt for it. */
  private readSteering(event: Node, type: string, streamed: StreamedResponse | undefined): void {
    const input = event.at('input');
    streamed?.skipNumber(event.at('sequence_number').number);
    if (type.endsWith('.failed'))
      this.builder.marker(event, 'error', 'Added input refused', event.at('error', 'message'));
    else if (input.string) this.builder.user(event, input);
    else if (input.exists) for (const item of input.items()) readItem(this.builder, item, false);
    else this.builder.note(event, type);
  }

  private readEvent(event: Node, name: string): void {
    const lane = event.at('stream_id').string;
    let response = this.lanes.get(lane);
    if (!response || this.startsAnother(response, event, name)) {
      if (response?.isOpen) response.order.cutOff(response.round, event.at('type'), 'A response');
      const isResumed = !OPENING_EVENTS.has(name) && event.at('sequence_number').number !== 0;
      this.lanes.set(lane, (response = new StreamedResponse(this.builder, event, isResumed)));
    }
    this.builder.current = response.round;
    response.read(event, name);
  }

  private startsAnother(response: StreamedResponse, event: Node, name: string): boolean {
    const id = event.at('response', 'id').string;
    const number = event.at('sequence_number').number;
    const isRewound = number !== undefined && response.sequence !== undefined && number < response.sequence;
    if (response.isOpen) {
      // A repeated first event is no second response.
      if (name === 'created') return id !== response.id || response.hasItems;
      return OPENING_EVENTS.has(name) && isRewound && id !== response.id && response.hasItems;
    }
    if (OPENING_EVENTS.has(name)) return true;
    if (name === 'failed' && response.round.status === 'failed' && !isRewound) return false;
    return CLOSING_EVENTS.has(name) ? id !== response.id : name === 'error' || (isRewound && response.order.isIntact);
  }
}

/** OpenAI's Responses API. */
export const responsesDialect: Dialect = {
  traits: { cacheAccounting: 'included' },
  api: 'responses',
  historyKey: 'input',
  recognise: (value) =>
    Array.isArray(value) ? value.some(isOwnItem) : isEvent(value) || isResponse(value) || isRequest(value),
  holdsRequest: (body) => !isStreamEvent(body) && body.keys.includes('input'),
  holdsResponse: (body) => !isStreamEvent(body) && body.count('output') !== null,
  isFromModel,
  continuesStored: (request) => storedConversationOf(request) !== undefined,
  open: (builder) => new ResponsesConversation(builder),
};
