import type { Builder } from '../../../model/builder';
import type { TraceEvent } from '../../../model/events';
import type { ReplayedReasoning } from '../../../model/observations';
import type { Node, Ref } from '../../../source/node';
import { noteArguments } from '../openai-common';
import { JSON_CALLS } from './calls';
import { isFromModel, readItem, typeOfItem } from './items';

/** Client libraries fill in ids of other shapes, such as one placeholder for every item. */
const SERVER_ID = /^[a-z]+_./;

/** The `input` items of one request, or a bare list of them. */
export class ResponsesHistory {
  private isModelsTurn = false;
  private readonly ids = new Map<string, Ref>();
  /** A stored reasoning item that still needs the item that it came with. */
  private reasoning: Omit<ReplayedReasoning, 'next'> | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly model: string | undefined,
  ) {
    if (model) builder.trace.models.add(model);
  }

  read(item: Node): void {
    const { builder } = this;
    const { turn } = builder;
    const type = typeOfItem(item.value);
    if (type === undefined || type === 'item_reference') {
      // It may stand for anything: a call, its output, or what followed some reasoning.
      this.reasoning = null;
      builder.pairBy({ allowsOrphans: true });
      turn.resultsNotRecorded();
      if (item.value !== undefined) readItem(builder, item, true);
      return;
    }

    const fromModel = isFromModel(item);
    if (fromModel && !this.isModelsTurn) turn.movedOn(builder.round(item, { model: this.model }));
    if (fromModel || type === 'message' || type === 'mcp_approval_response' || type.endsWith('_call_output'))
      this.isModelsTurn = fromModel;
    const duplicates = builder.trace.facts.duplicateCalls.length;
    const event = readItem(builder, item, true);
    // An output that comes later still takes the finding back, so a message between parallel calls is no fault.
    if (event && type === 'message') turn.movedOn(event);
    if (event?.kind === 'call' && JSON_CALLS.has(type) && item.at('status').value !== 'incomplete')
      noteArguments(builder, event, item.at('arguments').value);
    // A call that is sent twice repeats both its ids, and is one fault.
    if (duplicates === builder.trace.facts.duplicateCalls.length && !type.endsWith('_output'))
      this.noteId(item.at('id'));
    this.followReasoning(item, type, event);
    const isAnswer = fromModel && type === 'message' && item.at('phase').value !== 'commentary';
    turn.stated(isAnswer && !turn.hasOpenCalls ? 'completed' : 'unknown');
  }

  /** A request is sent as it stands, whereas a bare list may yet grow. */
  endRequest(): void {
    if (this.reasoning) this.builder.saw.replayedReasonings.add({ ...this.reasoning, next: null });
    this.reasoning = null;
  }

  private noteId(id: Node): void {
    if (!id.string || !SERVER_ID.test(id.string)) return;
    const first = this.ids.get(id.string);
    if (!first) this.ids.set(id.string, id.ref());
    this.builder.saw.id(id, id.string, 'item', first);
  }

  private followReasoning(item: Node, type: string, event: TraceEvent | null): void {
    const id = item.at('id');
    if (type === 'reasoning') {
      if (event && id.string && SERVER_ID.test(id.string)) this.reasoning = { id: id.string, ref: id.ref(), event };
    } else if (this.reasoning) {
      const isResult = type.endsWith('_call_output') && event;
      const role = type === 'message' ? (item.at('role').string ?? 'assistant') : undefined;
      const isUnusual = isResult || (role !== undefined && (role !== 'assistant' || !id.string));
      this.builder.saw.replayedReasonings.add(isUnusual && { ...this.reasoning, next: { ref: item.ref(), role } });
      this.reasoning = null;
    }
  }
}
