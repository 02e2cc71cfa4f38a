// A text arrives up to five times: as deltas, and whole in the closing event of its text, part, item and response.
import { oneLine } from '../../../display/text';
import { bodyOf, Fragments, readBody, refsOf } from '../../../model/body';
import type { Builder } from '../../../model/builder';
import { amend, type Call, type Entry } from '../../../model/events';
import { asString, type Node, type Ref } from '../../../source/node';
import type { StreamOrder } from '../openai-stream-order';
import { inputOf } from './calls';
import type { Target } from './events';
import {
  endCall,
  isCallType,
  noteRest,
  partsOf,
  readItem,
  readNotice,
  sealOf,
  SETTINGS,
  startCall,
  startPart,
} from './items';

interface Part {
  event: Entry | Call;
  /** The length of the whole text, once an event has stated it. */
  length: number | null;
}

/** Their deltas are only a field of the arguments, which the finished item then gives in full. */
const STRUCTURED_CALLS = new Set(['apply_patch_call', 'shell_call']);

const SPACE = /\s+/g;

export class StreamedItem {
  isDone = false;
  readonly call: Call | null = null;
  private readonly parts = new Map<string, Part>();
  /** Holds the place of reasoning whose text may never come. */
  private placeholder: Entry | null = null;
  private first: Entry | Call | null = null;
  /** Events that came before there was a row for them to lead to. */
  private early: Ref[] = [];

  constructor(
    private readonly builder: Builder,
    readonly type: string,
    item: Node,
    private readonly order: StreamOrder,
  ) {
    if (isCallType(type)) {
      this.first = this.call = startCall(builder, item, type, false);
      this.parts.set('input:0', { event: this.call, length: null });
    } else if (type === 'reasoning') {
      this.first = this.placeholder = builder.reasoning(item, null, { sealed: sealOf(item) });
    } else if (type !== 'message') this.first = builder.note(item, oneLine(type, 60));
  }

  accepts(target: Target): boolean {
    if (target === 'input') return this.call !== null;
    return this.type === 'message' || (this.type === 'reasoning' && target !== 'refusal');
  }

  /** Lets a record that adds nothing lead to this item. */
  attach(ref: Ref): void {
    if (this.first) this.first.alsoAt(ref);
    else this.early.push(ref);
  }

  /** False if the text was already stated whole. */
  append(target: Target, index: number, delta: Node): boolean {
    const part = this.partOf(target, index, delta);
    const isOpen = !this.isDone && (part.length === null || STRUCTURED_CALLS.has(this.type));
    if (isOpen) this.builder.append(part.event, delta);
    else part.event.alsoAt(delta.ref());
    return isOpen;
  }

  /** The whole text. Fragments that add up to it stay, so that they can be shown. */
  settle(target: Target, index: number, text: Node): void {
    const whole = text.string;
    if (!whole || STRUCTURED_CALLS.has(this.type)) return;
    const part = this.partOf(target, index, text);
    if (part.length === whole.length) return;
    part.length = whole.length;
    const { event } = part;
    const body = event.kind === 'call' ? event.input : event.body;
    if (body instanceof Fragments) {
      const merged = asString(readBody(body));
      const isRespaced =
        event.kind === 'call' && merged !== whole && merged.replace(SPACE, '') === whole.replace(SPACE, '');
      if (!isRespaced && this.order.isIntact) this.builder.saw.textCopy(event, whole, merged, () => text);
      if (merged === whole) return;
    }
    this.replace(event, text);
  }

  finish(item: Node): void {
    const { builder, call, type } = this;
    this.isDone = true;
    if (call) this.finishCall(call, item);
    else if (type === 'message' || type === 'reasoning') this.finishWords(item);
    else if (type.endsWith('_output')) readItem(builder, item, false);
    else if (!readNotice(builder, item, type) && this.first?.kind === 'note') {
      builder.replace(this.first, item);
      if (!SETTINGS.test(type)) builder.passOver(item, this.first);
    }
    this.first ??= builder.note(item, 'Empty message');
    for (const ref of this.early.splice(0)) this.first.alsoAt(ref);
  }

  private finishCall(call: Call, item: Node): void {
    const { builder, type } = this;
    const input = inputOf(item, type);
    if (input?.string !== undefined && !STRUCTURED_CALLS.has(type)) this.settle('input', 0, input);
    else if (input?.exists) this.replace(call, input);
    call.name = builder.trace.intern(item.at('name').string || call.name);
    const id = item.at('call_id');
    if (id.string && id.string !== call.callId) [call.callId, call.idRef] = [id.string, id.ref()];
    endCall(builder, call, item, type);
  }

  private finishWords(item: Node): void {
    const streamed = [...this.parts.values()];
    let texts: Set<unknown> | undefined;
    for (const part of partsOf(item, this.type)) {
      // Some servers number a part one way in its deltas and another in the item.
      const isRenumbered =
        !this.parts.has(`${part.kind}:${part.index}`) &&
        (texts ??= new Set(streamed.map(({ event }) => event.kind !== 'call' && readBody(event.body)))).has(
          part.text.string,
        );
      if (!isRenumbered) this.settle(part.kind, part.index, part.text);
      noteRest(this.builder, part);
    }
    if (this.placeholder && item.at('encrypted_content').string) amend(this.placeholder, { sealed: sealOf(item) });
  }

  private partOf(target: Target, index: number, origin: Node): Part {
    const kind = target === 'text' && this.type === 'reasoning' ? 'reasoning' : target;
    const key = kind === 'input' ? 'input:0' : `${kind}:${index}`;
    const known = this.parts.get(key);
    if (known) return known;
    if (kind === 'input') throw new Error(`A ${this.type} item has no arguments`);

    const event = this.placeholder ?? startPart(this.builder, kind, origin);
    if (this.placeholder) amend(event, { sealed: undefined, badge: kind === 'summary' ? 'summary' : undefined });
    this.placeholder = null;
    this.first ??= event;
    for (const ref of this.early.splice(0)) event.alsoAt(ref);
    const part = { event, length: null };
    this.parts.set(key, part);
    return part;
  }

  private replace(event: Entry | Call, content: Node): void {
    for (const ref of refsOf(event.kind === 'call' ? event.input : event.body)) event.alsoAt(ref);
    if (event.kind === 'call') event.input = bodyOf(content);
    else this.builder.replace(event, content);
  }
}
