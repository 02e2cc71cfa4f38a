// Tells a file's records apart: events, whole responses, request bodies and bare items, in any mixture.
import { oneLine } from '../../display/text';
import { Builder } from '../../model/builder';
import { alsoAt } from '../../model/events';
import { documentOf, type JsonDocument } from '../../source/document';
import { STREAM_DONE } from '../../source/lines';
import { isObject, Node } from '../../source/node';
import type { RecordReader } from '../format';
import { RequestLog } from '../shared/request-log';
import { isFromModel, typeOfItem } from '../dialects/openai-responses/items';
import { CLOSING_EVENTS, OPENING_EVENTS } from './events';
import { ResponsesHistory } from './history';
import { readWholeResponse } from './outcome';
import { StreamedResponse } from './streamed-response';

export const EVENT_PREFIX = 'response.';

function storedConversationOf(request: JsonDocument): Node | undefined {
  return ['previous_response_id', 'conversation'].map((key) => request.get(key)).find((node) => node.value);
}

export class ResponsesReader implements RecordReader {
  private response: StreamedResponse | null = null;
  private history: ResponsesHistory | null = null;
  private readonly requests: RequestLog;

  constructor(private builder: Builder) {
    this.requests = new RequestLog(builder.thread, 'input', isFromModel);
  }

  record(node: Node): void {
    const { builder, response } = this;
    const { value } = node;
    const type = typeOfItem(value);
    if (value === undefined) response?.noteLoss();
    else if (value === STREAM_DONE && response) alsoAt(response.round, node.ref());
    else if (type?.startsWith(EVENT_PREFIX)) this.readEvent(node, type.slice(EVENT_PREFIX.length));
    else if (isObject(value) && type === undefined && (Array.isArray(value.output) || 'input' in value)) {
      this.readBody(node);
    } else if (type === 'error' || (type === undefined && node.at('error').exists)) this.readEvent(node, 'error');
    else if (response?.isOpen) response.read(node, 'Unknown event');
    else if (type !== undefined && !response) (this.history ??= new ResponsesHistory(builder, undefined)).read(node);
    else builder.note(node, oneLine(type ?? 'Unknown record', 60));
  }

  *document(document: JsonDocument): Iterable<void> {
    if (document.get('type').string?.startsWith(EVENT_PREFIX)) {
      // A log that has only one event so far. Its members are all part of that record.
      for (const key of document.keys) document.get(key);
      this.record(Node.from(document.ref));
      return;
    }
    if (document.keys.includes('input')) yield* this.readRequest(document, 0);
    if (document.count('output') !== null) yield* readWholeResponse(this.builder, document);
  }

  private readBody(node: Node): void {
    const body = documentOf(node);
    this.response = null;
    if (body.keys.includes('input')) {
      const repeated = this.requests.repeatedIn(body);
      if (repeated === 0 && !this.requests.isEmpty && !storedConversationOf(body)) this.restart(node);
      this.builder.note(node, 'Request body');
      Array.from(this.readRequest(body, repeated));
      this.requests.remember(body);
    }
    if (body.count('output') !== null) Array.from(readWholeResponse(this.builder, body));
  }

  /** The ids of one conversation have nothing to do with those of the one before. */
  private restart(request: Node): void {
    this.builder.pairing.abandon('unknown');
    this.builder = new Builder(this.builder.trace, this.builder.thread);
    this.builder.marker(request, 'info', 'Another conversation');
  }

  private readEvent(event: Node, name: string): void {
    if (!this.response || this.startsAnother(this.response, event, name)) {
      if (this.response?.isOpen) this.response.cutOff(event);
      const isResumed = !OPENING_EVENTS.has(name) && event.at('sequence_number').number !== 0;
      this.response = new StreamedResponse(this.builder, event, isResumed);
    }
    this.response.read(event, name);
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
    return CLOSING_EVENTS.has(name) ? id !== response.id : name === 'error' || (isRewound && !response.hasLoss());
  }

  private *readRequest(request: JsonDocument, repeated: number): Iterable<void> {
    const { builder } = this;
    const stored = storedConversationOf(request);
    builder.pairing.allowsOrphans = stored !== undefined;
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
}
