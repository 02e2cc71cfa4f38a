import { quote } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { Call, TraceEvent } from '../../../model/events';
import type { Node, Ref } from '../../../source/node';
import { checkArguments } from '../openai-outcome';
import { JSON_CALLS } from './calls';
import { isFromModel, readItem, typeOfItem } from './items';

/** Client libraries fill in ids of other shapes, such as one placeholder for every item. */
const SERVER_ID = /^[a-z]+_./;

/** The `input` items of one request, or a bare list of them. */
export class ResponsesHistory {
  private isModelsTurn = false;
  private readonly ids = new Map<string, Ref>();
  /** A stored reasoning item that still needs the item that it came with. */
  private reasoning: { id: string; ref: Ref; event: TraceEvent } | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly model: string | undefined,
  ) {
    if (model) builder.trace.models.add(model);
  }

  read(item: Node): void {
    const { builder } = this;
    const { pairing, trace } = builder;
    const type = typeOfItem(item.value);
    if (type === undefined || type === 'item_reference') {
      // It may stand for anything: a call, its output, or what followed some reasoning.
      this.reasoning = null;
      pairing.allowsOrphans = true;
      pairing.abandon('unknown');
      if (item.value !== undefined) readItem(builder, item, true);
      return;
    }

    const fromModel = isFromModel(item);
    if (fromModel && !this.isModelsTurn) pairing.moveOn(builder.round(item, { model: this.model }));
    if (fromModel || type === 'message' || type.endsWith('_call_output')) this.isModelsTurn = fromModel;
    const duplicates = trace.facts.duplicateCalls.length + trace.facts.duplicateResults.length;
    const event = readItem(builder, item, true);
    // An output that comes later still takes the finding back, so a message between parallel calls is no fault.
    if (event && type === 'message') pairing.moveOn(event);
    if (event?.kind === 'call' && JSON_CALLS.has(type)) this.checkCall(event, item);
    if (duplicates === trace.facts.duplicateCalls.length + trace.facts.duplicateResults.length)
      this.checkId(item, type);
    this.checkReasoning(item, type, event);
    builder.thread.status = fromModel && type === 'message' && !pairing.hasOpenCalls ? 'completed' : 'unknown';
  }

  /** A request is sent as it stands, whereas a bare list may yet grow. */
  endRequest(): void {
    this.reportReasoning('nothing follows it');
    this.reasoning = null;
  }

  private checkCall(call: Call, item: Node): void {
    if (item.at('status').value !== 'incomplete') checkArguments(this.builder, call, item.at('arguments').value);
  }

  private checkId(item: Node, type: string): void {
    const id = item.at('id');
    if (!id.string || !SERVER_ID.test(id.string) || type.endsWith('_output')) return;
    const first = this.ids.get(id.string);
    if (!first) this.ids.set(id.string, id.ref());
    else {
      const message = `Item id ${quote(id.string)} is used twice; the provider will refuse this history.`;
      this.builder.fault('duplicate-event-id', id, message, { related: [{ ref: first, message: 'Its first use' }] });
    }
  }

  private checkReasoning(item: Node, type: string, event: TraceEvent | null): void {
    const id = item.at('id');
    if (type === 'reasoning') {
      if (event && id.string && SERVER_ID.test(id.string)) this.reasoning = { id: id.string, ref: id.ref(), event };
      return;
    }
    if (type.endsWith('_call_output') && event) this.reportReasoning('a tool result follows it', item);
    else if (type === 'message' && !isFromModel(item))
      this.reportReasoning(`a ${quote(item.at('role').string ?? '')} message follows it`, item);
    else if (type === 'message' && !id.string) this.reportReasoning('the message after it has lost its id', item);
    this.reasoning = null;
  }

  private reportReasoning(why: string, next?: Node): void {
    if (!this.reasoning) return;
    const { id, ref, event } = this.reasoning;
    const message = `Reasoning item ${quote(id)} lacks the item that it came with: ${why}. The provider will refuse this history.`;
    this.builder.fault('orphan-reasoning', ref, message, {
      event,
      related: next && [{ ref: next.ref(), message: 'The next item' }],
    });
  }
}
