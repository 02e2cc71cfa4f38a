// The wire log of Kimi Code, whose records have a dotted `type`.
import { sentenceCase } from '../../display/words';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Entry } from '../../model/events';
import { addKnown } from '../../model/usage';
import type { StopReason } from '../../model/values';
import type { Node } from '../../source/node';
import type { ReadContext, RecordReader } from '../format';
import { type CallEnd, endCall } from '../shared/call-ends';
import { endInFailure } from '../shared/failure';
import { tokenCountsAt } from '../shared/token-counts';
import { amountOf } from '../shared/validate';
import { failureIn, readCall, readMessage, readPart } from './parts';

const STOPS = new Map<unknown, StopReason>([
  ['max_tokens', 'token-limit'],
  ['filtered', 'refusal'],
  ['interrupted', 'interrupted'],
]);
/** These repeat parts of the conversation, or set it up. */
const BOOKKEEPING =
  /^(?:llm|tools|mcp|config|profile|permission|interaction|prompt|task|plan|goal|cron|token_counting|full_compaction)\./;

const TOKEN_KEYS = {
  input: 'inputOther',
  output: 'output',
  cacheRead: 'inputCacheRead',
  cacheWrite: 'inputCacheCreation',
};

export class WireReader implements RecordReader {
  private readonly builder: Builder;
  private readonly path: string;
  /** The turns that an undo can take back. */
  private readonly prompts: Entry[] = [];
  /** A prompt whose copy in the context has not come yet. */
  private unrepeated: Entry | null = null;

  constructor({ builder, path }: ReadContext) {
    this.builder = builder;
    this.path = path;
  }

  record(record: Node): void {
    const { builder } = this;
    const { current, turn } = builder;
    const type = record.at('type').string ?? 'Record without a type';
    const label = sentenceCase(type.replaceAll('.', ' '));
    builder.clock.now = epochMs(record.at('time').value);
    if (type === 'turn.prompt' || type === 'turn.steer') this.readPrompt(record, type === 'turn.steer');
    else if (type === 'context.append_message') this.readAppended(record, record.at('message'));
    else if (type === 'context.append_loop_event') this.readLoopEvent(record.at('event'));
    else if (type === 'llm.request' && record.at('kind').value === 'loop' && current) {
      builder.setModel(current, record.at('model').string);
      current.alsoAt(record.ref());
    } else if (type === 'usage.record') {
      // The step's end states the same figures.
      const round = record.at('usageScope').value === 'session' ? null : current;
      if (round) builder.setUsage(round, tokenCountsAt(record.at('usage'), TOKEN_KEYS));
      else builder.addUsage(tokenCountsAt(record.at('usage'), TOKEN_KEYS));
      (round ?? builder.note(record, label)).alsoAt(record.ref());
    } else if (type === 'context.apply_compaction' || type === 'context.clear') {
      builder.marker(
        record,
        'compaction',
        type === 'context.clear' ? 'Context cleared' : 'Context compacted',
        record.at('summary'),
      );
    } else if (type === 'context.undo') {
      const [first] = this.prompts.splice(-Math.max(1, record.at('count').number ?? 1));
      if (first) builder.rewind(first);
      builder.marker(record, 'rewind', 'Undone');
    } else if (type === 'turn.cancel' && record.at('target').value !== 'queued') {
      builder.marker(record, 'interruption', 'Interrupted');
      turn.ended('interrupted');
    } else if (type === 'turn.ended') this.readEnd(record, record.at('reason').value);
    else if (record.at('systemPrompt').exists)
      builder.marker(record, 'system', 'System prompt', record.at('systemPrompt'));
    else if (BOOKKEEPING.test(type)) builder.note(record, label);
    else builder.unknown(record, label);
  }

  private readPrompt(record: Node, isSteering: boolean): void {
    const { builder } = this;
    const isTyped = (record.at('origin', 'kind').value ?? 'user') === 'user' || builder.thread.parent !== null;
    const input = record.at('input');
    this.unrepeated = isTyped
      ? builder.user(record, input)
      : builder.marker(record, 'notification', 'Injected message', input);
    if (isTyped) this.prompts.push(this.unrepeated);
    if (!isSteering) builder.turn.callsDropped();
    builder.turn.working();
  }

  private readAppended(record: Node, message: Node): void {
    const { builder, unrepeated } = this;
    const origin = message.at('origin', 'kind').value ?? 'user';
    if (message.at('role').value !== 'user') readMessage(builder, message);
    else if (unrepeated && origin !== 'injection') {
      unrepeated.alsoAt(record.ref());
      this.unrepeated = null;
    } else if (origin === 'user') readMessage(builder, message);
    else builder.note(record, 'Injected context', message.at('content'));
  }

  private readLoopEvent(event: Node): void {
    const { builder } = this;
    const { current: round, turn } = builder;
    const type = event.at('type').string;
    if (type === 'step.begin') {
      turn.movedOn(builder.round(event));
      turn.working();
      builder.clock.markWork(builder.clock.now);
    } else if (type === 'content.part') readPart(builder, event.at('part'));
    else if (type === 'tool.call') readCall(builder, event);
    else if (type === 'tool.result') this.readResult(event, event.at('result', 'output'));
    else if (type === 'step.end' && round) {
      const finish = event.at('finishReason');
      const stop = STOPS.get(finish.value) ?? 'finished';
      const durationMs = addKnown(
        amountOf(event.at('llmFirstTokenLatencyMs')),
        amountOf(event.at('llmStreamDurationMs')),
      );
      round.alsoAt(event.ref());
      builder.setUsage(round, tokenCountsAt(event.at('usage'), TOKEN_KEYS));
      builder.clock.time(round, { durationMs, basis: 'measured' });
      turn.responded(round.calls.length === 0);
      turn.responseEnded(round, stop, finish);
      if (stop === 'refusal') builder.marker(finish, 'refusal', 'Stopped by the content filter');
    } else builder.unknown(event, sentenceCase(type ?? 'Event without a type'));
  }

  private readResult(event: Node, output: Node): void {
    const { builder } = this;
    const text = output.string ?? output.at(0, 'text').string ?? '';
    const end: CallEnd = event.at('result', 'isError').value === true ? failureIn(text) : { status: 'ok' };
    const call = endCall(builder, event.at('toolCallId'), event, { ...end, output });
    const key = call?.name === 'Agent' ? /^agent_id: (\S+)/m.exec(text.slice(0, 300))?.[1] : undefined;
    if (key)
      builder.link({
        call,
        name: /^actual_subagent_type: ([\w-]{1,60})/m.exec(text)?.[1] ?? 'Sub-agent',
        from: this.path,
        key,
      });
  }

  private readEnd(record: Node, reason: unknown): void {
    const { builder } = this;
    builder.clock.markWork(builder.clock.now);
    if (reason === 'failed') endInFailure(builder, 'turn', record, 'The turn failed', record.at('error', 'message'));
    else {
      builder.note(record, 'End of the turn');
      builder.turn.ended(reason === 'completed' ? reason : 'interrupted');
    }
  }
}
