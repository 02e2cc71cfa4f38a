import * as z from 'zod';
import { oneLine, quote } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { Round } from '../../../model/events';
import { documentOf } from '../../../source/document';
import type { Node } from '../../../source/node';
import { failResponse } from '../openai-common';
import { StreamOrder } from '../openai-stream-order';
import { JSON_CALLS } from './calls';
import { kindOfPart, textOfPart, typeOfItem } from './items';
import { validateOrShow } from '../../shared/validate';
import { CLOSING_EVENTS, OPENING_EVENTS, PROGRESS_EVENT, TEXT_EVENTS, type TextEvent } from './events';
import { endResponse } from './outcome';
import { StreamedItem } from './streamed-item';

const itemEventSchema = z.object({ item: z.object({ type: z.string() }) });
const deltaSchema = z.object({ delta: z.string() });

/** The events of one response. */
export class StreamedResponse {
  readonly round: Round;
  readonly order: StreamOrder;
  id: string | undefined;
  /** The highest sequence number so far. */
  sequence: number | undefined;
  /** By `output_index`, since some servers change an item's id with every event. */
  private readonly items = new Map<number, StreamedItem>();
  private readonly indexById = new Map<string, number>();
  private readonly all: StreamedItem[] = [];
  private lastIndex = -1;

  constructor(
    private readonly builder: Builder,
    first: Node,
    /** It is taken up midway, as a background response can be, so its missing beginning is no fault. */
    isResumed: boolean,
  ) {
    this.order = new StreamOrder(builder, isResumed);
    this.round = builder.round(first, { streamed: true, noun: 'Response' });
    builder.pairBy({ allowsOrphans: true });
    builder.turn.stated('unknown');
  }

  get isOpen(): boolean {
    return this.round.status === 'open';
  }

  get hasItems(): boolean {
    return this.all.length > 0;
  }

  /** `name` is the event's type without `response.`. */
  read(event: Node, name: string): void {
    const { builder, round } = this;
    this.checkSequence(event.at('sequence_number'));
    const response = event.at('response');
    this.id = response.at('id').string ?? this.id;
    if (OPENING_EVENTS.has(name) || CLOSING_EVENTS.has(name) || name === 'error') {
      if (event.ref().start !== round.ref.start) round.alsoAt(event.ref());
      if (round.model === null) builder.setModel(round, response.at('model').string);
      if (CLOSING_EVENTS.has(name)) this.close(response, name);
      else if (name === 'error' && round.status !== 'failed')
        failResponse(builder, round, event.at('error').exists ? event.at('error') : event);
    } else if (!this.readItemEvent(event, name)) builder.unknown(event, oneLine(event.at('type').string ?? name, 60));
  }

  /** An event that is no part of this response may have taken the next of its numbers. */
  skipNumber(number: number | undefined): void {
    if (this.sequence !== undefined && number === this.sequence + 1) this.sequence = number;
  }

  private checkSequence(node: Node): void {
    const { sequence } = this;
    const { number } = node;
    if (number === undefined) return;
    this.sequence = Math.max(number, sequence ?? number);
    // Some gateways write 0 on every event.
    if (sequence === undefined || number === sequence + 1 || this.sequence === 0) return;
    const missing = number - sequence - 1;
    const effect = missing > 0 ? `${missing === 1 ? 'an event was' : `${missing} events were`} lost` : null;
    this.order.fault(
      node,
      `Sequence number ${number} follows ${sequence}, so ${effect ?? 'an event is repeated or out of order'}.`,
    );
  }

  private close(response: Node, status: string): void {
    if (!this.isOpen && this.round.status !== 'failed') return;
    const callIds = new Set(this.all.map(({ call }) => call?.callId));
    const output = response.at('output').items();
    for (const [index, node] of output.entries()) {
      const type = typeOfItem(node.value);
      const known = this.items.get(index);
      const isNew = !known && this.all.length < output.length && !callIds.has(node.at('call_id').string ?? '');
      const item = type !== undefined && isNew ? this.add(index, type, node) : known;
      if (item && item.type === type && !item.isDone) item.finish(node);
    }
    const jsonCalls = this.all.flatMap(({ call, type, isDone }) =>
      call && JSON_CALLS.has(type) && (isDone || this.order.isIntact) ? [call] : [],
    );
    endResponse(this.builder, this.round, documentOf(response), status, jsonCalls);
  }

  private add(index: number, type: string, node: Node): StreamedItem {
    const item = new StreamedItem(this.builder, type, node, this.order);
    this.items.set(index, item);
    this.all.push(item);
    this.indexById.set(node.at('id').string ?? '', (this.lastIndex = index));
    return item;
  }

  /** False for an event of an unknown kind. */
  private readItemEvent(event: Node, name: string): boolean {
    const id = event.at('item_id').string ?? event.at('item', 'id').string;
    const stated = event.at('output_index').number ?? (id ? this.indexById.get(id) : undefined);
    const index = stated ?? this.lastIndex;
    const item = this.items.get(index);
    const dot = name.lastIndexOf('.');
    const phase = name.slice(dot + 1);
    const text = phase === 'delta' || phase === 'done' ? TEXT_EVENTS.get(name.slice(0, dot)) : undefined;

    if (name === 'output_item.added') this.readAdded(event, stated ?? this.all.length);
    else if (name === 'output_item.done') this.readDone(event, index);
    else if (text) this.readText(event, index, text, phase === 'delta');
    else if (item && (name === 'content_part.done' || name === 'reasoning_summary_part.done')) {
      const part = event.at('part');
      const kind = name === 'content_part.done' ? kindOfPart(part, item.type) : 'summary';
      if (item.accepts(kind)) item.settle(kind, partIndexOf(event), textOfPart(part));
      item.attach(event.ref());
    } else if (item && PROGRESS_EVENT.test(name)) item.attach(event.ref());
    else return false;
    return true;
  }

  private readAdded(event: Node, index: number): void {
    const type = validateOrShow(this.builder, event, itemEventSchema, 'event')?.item.type;
    const known = this.items.get(index);
    if (type === undefined) this.order.noteLoss();
    else if (known?.type === type && !this.order.isIntact && !known.isDone) known.attach(event.ref());
    else {
      if (!this.isOpen) this.order.fault(event.at('type'), 'This item starts after its response has ended.');
      this.add(index, type, event.at('item')).attach(event.ref());
    }
  }

  private readDone(event: Node, index: number): void {
    const type = validateOrShow(this.builder, event, itemEventSchema, 'event')?.item.type;
    if (type === undefined) return;
    const node = event.at('item');
    const known = this.items.get(index);
    // An item that comes whole, with no `added` before it, loses nothing.
    const isSame =
      known?.type === type &&
      (!known.isDone || !this.order.isIntact || this.indexById.get(node.at('id').string ?? '') === index);
    const item = known && isSame ? known : this.add(index, type, node);
    if (!item.isDone) item.finish(node);
    item.attach(event.ref());
  }

  private readText(event: Node, index: number, { target, field, itemType }: TextEvent, isDelta: boolean): void {
    const type = event.at('type');
    const where = `${quote(type.string ?? '')} is for output item ${index}`;
    if (isDelta && !validateOrShow(this.builder, event, deltaSchema, 'event')) return this.order.noteLoss();
    let item = this.items.get(index);
    if (!item) {
      // Where the numbers show that nothing was lost, the server just doesn't announce its items.
      if (!this.sequence || this.all.length > 0)
        this.order.fault(event.at('output_index'), `${where}, which was never added; a client has nowhere to put it.`);
      item = this.add(index, itemType, event);
    }
    if (!item.accepts(target)) {
      this.order.fault(type, `${where}, which is a ${quote(item.type)} and can't take it.`);
      this.builder.note(event, oneLine(type.string ?? '', 60));
    } else if (isDelta && event.at('delta').string) {
      if (!item.append(target, partIndexOf(event), event.at('delta')))
        this.order.fault(type, `${where}, whose text was already closed.`);
    } else {
      if (!isDelta) item.settle(target, partIndexOf(event), event.at(field));
      item.attach(event.ref());
    }
  }
}

function partIndexOf(event: Node): number {
  return event.first('summary_index', 'content_index').number ?? 0;
}
