import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { alsoAt } from '../../../model/events';
import type { JsonDocument } from '../../../source/document';
import { STREAM_DONE } from '../../../source/sse';
import { isObject, type Node } from '../../../source/node';
import type { Conversation, Dialect, RecordKind } from '../dialect';
import { CLOSING_EVENTS, EVENT_PREFIX, OPENING_EVENTS } from './events';
import { ResponsesHistory } from './history';
import { isFromModel, typeOfItem } from './items';
import { readWholeResponse } from './outcome';
import { isEvent, isOwnItem, isRequest, isResponse } from './shapes';
import { StreamedResponse } from './streamed-response';

function storedConversationOf(request: JsonDocument): Node | undefined {
  return ['previous_response_id', 'conversation'].map((key) => request.get(key)).find((node) => node.value);
}

class ResponsesConversation implements Conversation {
  private streamed: StreamedResponse | null = null;
  private history: ResponsesHistory | null = null;

  constructor(private readonly builder: Builder) {}

  kindOf({ value }: Node): RecordKind {
    const type = typeOfItem(value);
    if (type === undefined)
      return isObject(value) && (Array.isArray(value.output) || 'input' in value) ? 'body' : 'event';
    return this.streamed || type === 'error' || type.startsWith(EVENT_PREFIX) ? 'event' : 'message';
  }

  *request(request: JsonDocument, repeated: number): Iterable<void> {
    const { builder } = this;
    this.streamed = null;
    const stored = storedConversationOf(request);
    builder.pairBy({ allowsOrphans: stored !== undefined });
    if (repeated === 0 || !this.history) {
      this.history = new ResponsesHistory(builder, request.get('model').string);
      const instructions = request.get('instructions');
      if (instructions.value) builder.marker(instructions, 'system', 'Instructions', instructions);
      if (stored) builder.marker(stored, 'info', 'Continues a conversation that the provider stores', stored);
    }
    if (request.count('input') === null) builder.user(request.get('input'), request.get('input'));
    let position = 0;
    for (const item of request.items('input')) {
      if (position++ >= repeated) this.history.read(item);
      yield;
    }
    if (request.isWhole) this.history.endRequest();
  }

  response(response: JsonDocument): Iterable<void> {
    this.streamed = null;
    return readWholeResponse(this.builder, response);
  }

  message(item: Node): void {
    (this.history ??= new ResponsesHistory(this.builder, undefined)).read(item);
  }

  event(event: Node): void {
    const { streamed } = this;
    const type = typeOfItem(event.value);
    if (event.value === undefined) streamed?.order.noteLoss();
    else if (event.value === STREAM_DONE && streamed) alsoAt(streamed.round, event.ref());
    else if (type?.startsWith(EVENT_PREFIX)) this.readEvent(event, type.slice(EVENT_PREFIX.length));
    else if (type === 'error' || (type === undefined && event.at('error').exists)) this.readEvent(event, 'error');
    else if (streamed?.isOpen) streamed.read(event, 'Unknown event');
    else this.builder.note(event, oneLine(type ?? 'Unknown record', 60));
  }

  private readEvent(event: Node, name: string): void {
    if (!this.streamed || this.startsAnother(this.streamed, event, name)) {
      if (this.streamed?.isOpen) this.streamed.order.cutOff(this.streamed.round, event.at('type'), 'A response');
      const isResumed = !OPENING_EVENTS.has(name) && event.at('sequence_number').number !== 0;
      this.streamed = new StreamedResponse(this.builder, event, isResumed);
    }
    this.streamed.read(event, name);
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
  historyKey: 'input',
  recognise: (value) =>
    Array.isArray(value) ? value.some(isOwnItem) : isEvent(value) || isResponse(value) || isRequest(value),
  holdsRequest: (body) => body.keys.includes('input') && !body.get('type').string?.startsWith(EVENT_PREFIX),
  holdsResponse: (body) => body.count('output') !== null && !body.get('type').string?.startsWith(EVENT_PREFIX),
  isFromModel,
  continuesStored: (request) => storedConversationOf(request) !== undefined,
  open: (builder) => new ResponsesConversation(builder),
};
