// One sample. Its messages are the conversation; its events give the times, the usage and any other requests.
import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Call, Round } from '../../model/events';
import { sumKnown, type UsageInput } from '../../model/usage';
import type { Node } from '../../source/node';
import { stopResponse } from '../dialects/openai-common';
import { endInFailure } from '../shared/failure';
import { membersOf } from '../shared/nodes';
import { StatedSpend } from '../shared/stated-spend';
import { validateOrShow } from '../shared/validate';
import { withAttachments } from './attachments';
import { type Events, eventsOf, timingOf } from './events';

const messageSchema = z.object({ role: z.string() });
const callSchema = z.object({ id: z.string(), function: z.string() });

export class Sample {
  /** The requests before this one are shown. */
  private shown = 0;
  private readonly events: Events;
  private readonly ran = new Map<Call, Node>();

  constructor(
    private readonly builder: Builder,
    private readonly sample: Node,
  ) {
    this.events = eventsOf(sample);
  }

  read(): void {
    const { builder, sample } = this;
    const spend = new StatedSpend(builder);
    for (const message of sample.at('messages').items()) this.readMessage(message);
    this.endCalls([...this.ran.keys()]);
    this.showRequests(this.events.requests.length);
    builder.clock.now = null;
    for (const [scorer, score] of membersOf(sample.at('scores')))
      builder.marker(score, 'info', `Score by ${oneLine(scorer, 60)}`, score);
    spend.reach(this.usageOf(membersOf(sample.at('model_usage')).map(([, usage]) => usage)));
    builder.trace.usageNotes.add("Totals are each sample's usage of all models, which includes any graders.");

    const [error, limit] = [sample.at('error'), sample.at('limit')];
    if (limit.exists)
      builder.marker(
        limit,
        'interruption',
        `Stopped at the ${oneLine(limit.at('type').string ?? '', 20)} limit`,
        limit,
      );
    if (error.exists) endInFailure(builder, 'run', error, 'The sample failed', error.at('message'));
    else builder.turn.ended(limit.exists ? 'interrupted' : 'completed');
    builder.turn.resultsNotRecorded();
  }

  private readMessage(message: Node): void {
    const { builder } = this;
    const role = validateOrShow(builder, message, messageSchema, 'message')?.role;
    const content = this.filled(message.at('content'));
    builder.clock.now = null;
    if (role === 'system') builder.marker(message, 'system', 'System prompt', content);
    else if (role === 'tool' || (role === 'user' && message.at('tool_call_id').exists && builder.turn.hasOpenCalls))
      this.readResult(message, content);
    else if (role === 'user') builder.turn.movedOn(builder.user(message, content));
    else if (role === 'assistant') {
      const key = this.keysOf(message);
      const index = this.events.requests.findIndex(
        (request, at) =>
          at >= this.shown &&
          !this.events.graders.has(request) &&
          this.keysOf(request.at('output', 'choices', 0, 'message')).some((each) => key.includes(each)),
      );
      if (index >= 0) this.showRequests(index);
      this.readAnswer(message, index < 0 ? undefined : this.events.requests[this.shown++], true);
    } else if (role !== undefined) builder.unknown(message, oneLine(role, 60));
  }

  /** What tells that two copies are one answer. Older logs give messages no id. */
  private keysOf(message: Node): unknown[] {
    const id = message.at('id').string;
    return [
      id,
      message.at('tool_calls', 0, 'id').string ??
        (id ? null : JSON.stringify(this.filled(message.at('content')).value)),
    ].filter(Boolean);
  }

  /** Requests whose answers are not among the messages: those of graders, of sub-agents, or from before a compaction. */
  private showRequests(end: number): void {
    for (const request of this.events.requests.slice(this.shown, end)) {
      this.endCalls(this.readAnswer(request.at('output', 'choices', 0, 'message'), request, false).calls);
    }
    this.shown = end;
  }

  private readAnswer(message: Node, request: Node | undefined, isInConversation: boolean): Round {
    const { builder } = this;
    const noun = request && this.events.graders.has(request) ? 'Grader' : undefined;
    const model = request?.at('model').string ?? message.at('model').string;
    const round = builder.round(isInConversation ? message : (request ?? message), { model, noun });
    if (isInConversation) builder.turn.movedOn(round);
    if (request) {
      if (isInConversation) round.alsoAt(request.ref());
      builder.clock.time(round, timingOf(request));
      builder.clock.now = epochMs(request.at('completed').value);
      // Inspect's own cache answered, so nothing was spent.
      if (request.at('cache').value !== 'read') builder.setUsage(round, this.usageOf([request.at('output', 'usage')]));
    }
    const content = message.at('content');
    if (content.string) builder.text(content, this.filled(content));
    for (const block of content.items()) this.readBlock(block);
    for (const node of message.at('tool_calls').items()) {
      const fields = validateOrShow(builder, node, callSchema, 'tool call');
      if (!fields) continue;
      const call = builder.call(node, {
        id: node.at('id'),
        name: fields.function,
        input: this.filled(node.at('arguments')),
      });
      const event = this.events.toolEvents.get(fields.id)?.shift();
      if (!event) continue;
      this.ran.set(call, event);
      builder.clock.time(call, timingOf(event));
    }
    if (request?.at('error').string) {
      builder.marker(request.at('error'), 'error', 'The request failed', this.filled(request.at('error')));
      builder.turn.responseEnded(round, 'retried');
    } else if (request) stopResponse(builder, round, request.at('output', 'choices', 0, 'stop_reason'));
    return round;
  }

  private readBlock(block: Node): void {
    const { builder } = this;
    const type = block.at('type').string;
    if (type === 'text') {
      if (block.at('text').string) builder.text(block, this.filled(block.at('text')));
    } else if (type === 'reasoning') {
      const isSealed = block.at('redacted').value === true;
      const text = isSealed || !block.at('reasoning').string ? block.at('summary') : block.at('reasoning');
      builder.reasoning(
        block,
        text.string ? this.filled(text) : null,
        text.string ? undefined : { sealed: 'redacted' },
      );
    } else if (type === 'tool_use') {
      const [name, input] = [block.at('name').string ?? 'tool', this.filled(block.at('arguments'))];
      const call = builder.call(block, {
        id: block.at('id'),
        name,
        input,
        expectsResult: false,
        extra: { hosted: true },
      });
      const failed = block.at('error').exists;
      builder.finish(call, block, {
        status: failed ? 'error' : 'ok',
        output: this.filled(block.at(failed ? 'error' : 'result')),
        durationMs: null,
      });
    } else if (type === 'image') builder.text(block, this.filled(block));
    else if (type && ['audio', 'video', 'document', 'data'].includes(type)) builder.note(block, type);
    else builder.unknown(block, oneLine(type ?? 'Block', 60));
  }

  /** `holder` is a message or a tool event. The event's time is on the call already. */
  private readResult(holder: Node, content: Node, call?: Call): void {
    const error = holder.at('error');
    const status = !error.exists ? 'ok' : error.at('type').value === 'approval' ? 'denied' : 'error';
    const result = {
      status,
      output: error.exists ? this.filled(error.at('message')) : content,
      durationMs: null,
    } as const;
    const id = holder.at('tool_call_id');
    if (call) this.builder.finish(call, holder, result);
    else this.builder.result(holder, id.items()[0] ?? id, result);
  }

  /** Where no message holds a call's result, its event does. */
  private endCalls(calls: readonly Call[]): void {
    const open = calls.filter(({ status }) => status === 'pending');
    for (const call of open) {
      const event = this.ran.get(call);
      if (event && event.at('pending').value !== true) this.readResult(event, this.filled(event.at('result')), call);
    }
    this.builder.turn.resultsNotRecorded(open.filter(({ resultRef }) => !resultRef));
  }

  private filled(node: Node): Node {
    return withAttachments(node, this.sample);
  }

  private usageOf(usages: readonly Node[]): UsageInput {
    const sum = (key: string): number | null => sumKnown(usages.map((usage) => usage.at(key).number));
    const [inputTokens, outputTokens, cacheReadTokens] = [
      sum('input_tokens'),
      sum('output_tokens'),
      sum('input_tokens_cache_read'),
    ];
    // Older releases counted OpenAI's cached tokens inside the input.
    if (cacheReadTokens && sum('total_tokens') === sumKnown([inputTokens, outputTokens]))
      this.builder.trace.traits.cacheAccounting = 'included';
    return {
      inputTokens,
      outputTokens,
      cacheReadTokens,
      cacheWriteTokens: sum('input_tokens_cache_write'),
      costUsd: sum('total_cost'),
    };
  }
}
