// Pydantic AI's history: requests and responses, each a list of parts.
import { oneLine } from '../../display/text';
import { epochMs } from '../../model/clock';
import type { CallStatus } from '../../model/values';
import { type Node, stringAt, valueAt } from '../../source/node';
import { digestOf } from '../shared/digest';
import type { RecordKind } from './dialect';
import { noteArguments } from './openai-common';
import { frameworkDialect, type Reader, type Reply, Steps } from './steps';

const OUTCOMES = new Map<unknown, CallStatus>([
  ['failed', 'error'],
  ['denied', 'denied'],
  ['interrupted', 'error'],
]);
/** The tool through which a model gives a structured answer. There is one for each type of a union. */
const OUTPUT_TOOL = /^final_result(?:_|$)/;

function isMessage(value: unknown): boolean {
  return /^(?:request|response)$/.test(stringAt(value, 'kind') ?? '') && Array.isArray(valueAt(value, 'parts'));
}

function isOwn(value: unknown): boolean {
  return isMessage(value) && stringAt(value, 'parts', 0, 'part_kind') !== undefined;
}

class PydanticReader extends Steps implements Reader {
  private instructions: string | undefined;
  private readonly seen = new Set<string>();
  /** The latest response has the provider's time, in whole seconds and from before it was written. */
  private isCoarse = false;

  kindOf(record: Node): RecordKind {
    return Array.isArray(record.at('messages').value) ? 'body' : isMessage(record.value) ? 'message' : 'event';
  }

  message(message: Node): void {
    if (!isMessage(message.value)) return this.event(message);
    const responseId = message.first('provider_response_id', 'vendor_id').string;
    this.inHistory();
    if (responseId && this.isRepeat([responseId, message.at('parts').value]))
      this.builder.note(message, 'Repeated response');
    else if (message.at('kind').value === 'response') this.response(message);
    else this.request(message);
  }

  /** An application may log a list for each run, with or without the runs before it. */
  event(record: Node): void {
    const messages = record.items().filter(({ value }) => isMessage(value));
    for (const message of messages) if (!this.isRepeat(message.value)) this.message(message);
    if (messages.length > 0) return;
    this.builder.turn.resultsNotRecorded();
    if (record.value !== undefined)
      this.builder.unknown(record, oneLine(record.first('kind', 'event_kind').string ?? 'Unknown record', 60));
  }

  private isRepeat(value: unknown): boolean {
    return this.seen.size === this.seen.add(digestOf(value)).size;
  }

  private request(message: Node): void {
    const { builder } = this;
    const instructions = message.at('instructions');
    const digest = instructions.string && digestOf(instructions.string);
    if (digest && digest !== this.instructions) this.system(instructions, instructions);
    this.instructions = digest ?? this.instructions;
    // A prompt may stand before the results that it is sent with.
    const parts = message.at('parts').items();
    const isResult = (part: Node): boolean => part.at('tool_name').exists;
    for (const part of [...parts.filter(isResult), ...parts.filter((each) => !isResult(each))]) {
      const [kind, content] = [part.at('part_kind').string, part.at('content')];
      builder.clock.now = epochMs(part.at('timestamp').value);
      if (isResult(part)) this.toolReturn(part);
      else if (kind === 'user-prompt') this.prompt(part, content);
      else if (kind === 'system-prompt') this.system(part, content);
      else if (kind === 'retry-prompt') builder.marker(part, 'notification', 'Asked to try again', content);
      else builder.unknown(part, oneLine(kind ?? 'Unknown part', 60));
    }
  }

  private toolReturn(part: Node): void {
    const { builder } = this;
    const status =
      part.at('part_kind').value === 'retry-prompt' ? 'error' : (OUTCOMES.get(part.at('outcome').value) ?? 'ok');
    const [id, name] = [part.at('tool_call_id'), part.at('tool_name').string ?? ''];
    const isTimed = !this.isCoarse && part.at('part_kind').value !== 'builtin-tool-return';
    const result = { status, output: part.at('content'), durationMs: isTimed ? undefined : null };
    // Early versions have no ids where the provider gives none.
    const byName = id.string ? undefined : builder.current?.calls.find((call) => call.name === name && !call.resultRef);
    if (byName) builder.finish(byName, part, result);
    else this.result(part, id, result);
    if (status === 'ok' && OUTPUT_TOOL.test(name)) builder.turn.ended('completed');
  }

  private response(message: Node): void {
    const { builder } = this;
    const { clock } = builder;
    const [timestamp, usage, askedAt] = [message.at('timestamp'), message.at('usage'), clock.lastWorkAt];
    this.isCoarse = !timestamp.string?.includes('.');
    const at = (clock.now = epochMs(timestamp.value));
    const reply = this.begin(message, 'history', message.at('model_name').string);
    if (!this.isCoarse && at !== null && askedAt !== null && at >= askedAt) {
      clock.time(reply.round, { at: askedAt, durationMs: at - askedAt, basis: 'elapsed' });
    }
    builder.setUsage(reply.round, {
      inputTokens: this.amount(usage.first('input_tokens', 'request_tokens')),
      outputTokens: this.amount(usage.first('output_tokens', 'response_tokens')),
      cacheReadTokens: this.amount(usage.at('cache_read_tokens')),
      cacheWriteTokens: this.amount(usage.at('cache_write_tokens')),
      costUsd: this.amount(usage.at('cost')),
    });
    const stop = message.at('finish_reason');
    for (const part of message.at('parts').items()) this.responsePart(reply, part, stop.value !== 'length');
    if (message.at('state').value === 'interrupted') this.interrupt(message);
    else this.close(stop);
  }

  private responsePart(reply: Reply, part: Node, isWhole: boolean): void {
    const { builder } = this;
    const [kind = 'Unknown part', content] = [part.at('part_kind').string, part.at('content')];
    if (kind === 'text' || kind === 'thinking') reply.say(kind === 'text' ? kind : 'reasoning', part, content);
    else if (kind.endsWith('tool-call')) {
      // Early versions wrap the arguments.
      const args = part.at('args');
      const input = [args.at('args_json'), args.at('args_dict')].find(({ exists }) => exists) ?? args;
      const call = reply.call(part, part.at('tool_call_id'), part.at('tool_name'), input, kind !== 'tool-call');
      if (isWhole && kind === 'tool-call') noteArguments(builder, call, input.value);
    } else if (kind.endsWith('tool-return')) this.toolReturn(part);
    else if (kind === 'compaction') builder.marker(part, 'compaction', 'Context compacted', content);
    else if (kind === 'file') builder.text(part, content);
    else builder.unknown(part, oneLine(kind, 60));
  }
}

export const pydanticAiDialect = frameworkDialect({
  isOwn,
  isFromModel: (message) => message.at('kind').value === 'response',
  open: (builder) => new PydanticReader(builder),
});
