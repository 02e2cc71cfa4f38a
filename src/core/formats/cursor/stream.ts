import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Entry, Round } from '../../model/events';
import { isObject, type Node, valueAt } from '../../source/node';
import type { Format, RecordReader } from '../format';
import { endInFailure } from '../shared/failure';
import { describeSession } from '../shared/session-facts';
import { tokenCountsAt } from '../shared/token-counts';
import { readCallEvent } from './calls';

const TOKEN_KEYS = {
  input: 'inputTokens',
  output: 'outputTokens',
  cacheRead: 'cacheReadTokens',
  cacheWrite: 'cacheWriteTokens',
};

class StreamReader implements RecordReader {
  private model: string | undefined;
  /** The round that more output belongs to, until a result or a prompt comes. */
  private round: Round | null = null;
  private requestId: string | undefined;
  /** The text or reasoning whose fragments are coming in. */
  private streamed: Entry | null = null;

  constructor(private readonly builder: Builder) {}

  record(event: Node): void {
    const { builder } = this;
    const type = event.at('type').string;
    builder.clock.now = epochMs(event.at('timestamp_ms').value);
    if (type === 'system' && event.at('subtype').value === 'init') {
      this.model = event.at('model').string;
      describeSession(builder.trace, event, { session_id: 'Session', cwd: 'Folder' });
      builder.note(event, 'Session started');
    } else if (type === 'user') {
      builder.turn.personSpoke(builder.user(event, event.at('message', 'content')));
      this.round = null;
    } else if (type === 'thinking') this.readThinking(event);
    else if (type === 'assistant') this.readAnswer(event);
    else if (type === 'tool_call') {
      readCallEvent(builder, event, () => this.enterRound(event));
      this.streamed = null;
      if (event.at('subtype').value === 'completed') this.round = null;
    } else if (type === 'result') this.readResult(event);
    else builder.unknown(event, oneLine(type ?? 'Record without a type', 60));
  }

  private enterRound(event: Node): Round {
    const { builder } = this;
    const id = event.at('model_call_id').string;
    // A quick call may end before the same response has asked for its next.
    if (id !== undefined && this.requestId !== undefined) this.round = id === this.requestId ? builder.current : null;
    if (!this.round) {
      this.round = builder.round(event, { model: this.model });
      this.requestId = undefined;
      this.streamed = null;
      builder.turn.movedOn(this.round);
      builder.turn.working();
    }
    this.requestId ??= id;
    return this.round;
  }

  private readThinking(event: Node): void {
    const { builder } = this;
    const round = this.enterRound(event);
    if (!event.at('text').string) round.alsoAt(event.ref());
    else {
      if (this.streamed?.kind !== 'reasoning') this.streamed = builder.reasoning(event, null);
      builder.append(this.streamed, event.at('text'));
    }
  }

  /** With `--stream-partial-output`, fragments have a time and no request id, and their text comes again whole. */
  private readAnswer(event: Node): void {
    const { builder } = this;
    const content = event.at('message', 'content');
    const isFragment = event.at('timestamp_ms').exists && !event.at('model_call_id').exists;
    this.enterRound(event);
    const open = this.streamed?.kind === 'text' ? this.streamed : null;
    this.streamed = isFragment ? (open ?? builder.text(event, null)) : null;
    if (this.streamed) builder.append(this.streamed, content.at(0, 'text'));
    else if (open) open.alsoAt(event.ref());
    else builder.text(event, content);
  }

  private readResult(event: Node): void {
    const { builder } = this;
    const { trace } = builder;
    const usage = tokenCountsAt(event.at('usage'), TOKEN_KEYS);
    builder.addUsage(usage);
    if (usage.outputTokens !== null) trace.usageNotes.add("Totals are those of the run's result.");
    const duration = event.at('duration_ms');
    if (duration.number)
      trace.recordedDuration = { ms: (trace.recordedDuration?.ms ?? 0) + duration.number, ref: duration.ref() };
    this.round = null;
    if (event.at('is_error').value === true) {
      endInFailure(builder, 'run', event, 'The run failed', event.at('result'));
      return;
    }
    builder.turn.movedOn(builder.note(event, 'Result of the run'));
    builder.saw.failures.add(null);
    builder.turn.ended('completed');
  }
}

/** It opens like Claude Code's stream, whose first line always lists the tools. */
function isCursorEvent(record: unknown): boolean {
  if (!isObject(record) || typeof record.session_id !== 'string' || 'uuid' in record) return false;
  if (record.type === 'system') return record.subtype === 'init' && 'apiKeySource' in record && !('tools' in record);
  if (record.type === 'result') return valueAt(record.usage, 'inputTokens') !== undefined;
  return record.type === 'tool_call'
    ? isObject(record.tool_call) && 'call_id' in record
    : record.type === 'thinking' && 'timestamp_ms' in record;
}

/** What `cursor-agent -p --output-format stream-json` prints. */
export const cursorStream: Format = {
  id: 'cursor-stream',
  label: 'Cursor stream',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise: ({ records }) => records.some(isCursorEvent),
  readRecords: ({ builder }) => new StreamReader(builder),
};
