// Tells a file's records apart: events, whole responses, request bodies and bare items, in any mixture.
import { oneLine } from '../../display/text';
import { Builder } from '../../model/builder';
import { alsoAt } from '../../model/events';
import { documentOf, type JsonDocument } from '../../source/document';
import { STREAM_DONE } from '../../source/lines';
import { isObject, type Node } from '../../source/node';
import type { RecordReader } from '../format';
import { typeOfItem } from '../shared/responses-items';
import { CLOSING_EVENTS, OPENING_EVENTS } from './events';
import { ResponsesHistory } from './history';
import { readWholeResponse } from './outcome';
import { StreamedResponse } from './streamed-response';

export const EVENT_PREFIX = 'response.';

export class ResponsesReader implements RecordReader {
  private response: StreamedResponse | null = null;
  private history: ResponsesHistory | null = null;
  private bodies = 0;

  constructor(private builder: Builder) {}

  record(node: Node): void {
    const { builder, response } = this;
    const { value } = node;
    const type = typeOfItem(value);
    if (value === undefined) response?.noteLoss();
    else if (value === STREAM_DONE && response) alsoAt(response.round, node.ref());
    else if (type?.startsWith(EVENT_PREFIX)) this.readEvent(node, type.slice(EVENT_PREFIX.length));
    else if (isObject(value) && type === undefined && (Array.isArray(value.output) || 'input' in value)) {
      if (!Array.isArray(value.output)) builder.note(node, 'Request body');
      Array.from(this.document(documentOf(node)));
    } else if (type === 'error' || (type === undefined && node.at('error').exists)) this.readEvent(node, 'error');
    else if (response?.isOpen) response.read(node, 'Unknown event');
    else if (type !== undefined && !response)
      (this.history ??= new ResponsesHistory(builder, undefined, false)).read(node);
    else builder.note(node, oneLine(type ?? 'Unknown record', 60));
  }

  *document(document: JsonDocument): Iterable<void> {
    this.response = null;
    if (document.keys.includes('input')) yield* this.readRequest(document);
    if (document.keys.includes('output')) yield* readWholeResponse(this.builder, document);
    else if (document.keys.includes('type')) yield* this.readLoneEvent(document);
  }

  /** A closing event that was saved alone holds the whole response. */
  private *readLoneEvent(event: JsonDocument): Iterable<void> {
    const response = event.get('response');
    if (isObject(response.value)) yield* readWholeResponse(this.builder, documentOf(response));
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

  /** Each request is a conversation of its own, whose ids have nothing to do with those of the one before. */
  private *readRequest(request: JsonDocument): Iterable<void> {
    if (this.bodies++ > 0) {
      this.builder.pairing.abandon('unknown');
      this.builder = new Builder(this.builder.trace, this.builder.thread);
      this.builder.marker(request.ref, 'info', `Request ${this.bodies}`);
    }
    const { builder } = this;
    const stored = ['previous_response_id', 'conversation'].map((key) => request.get(key)).find((node) => node.value);
    const history = new ResponsesHistory(builder, request.get('model').string, stored !== undefined);
    const instructions = request.get('instructions');
    if (instructions.value) builder.marker(instructions, 'system', 'Instructions', instructions);
    if (stored) builder.marker(stored, 'info', 'Continues a conversation that the provider stores', stored);
    if (request.count('input') === null) builder.user(request.get('input'), request.get('input'));
    for (const item of request.items('input')) {
      history.read(item);
      yield;
    }
    history.endRequest();
  }
}
