// The wire log of Kimi CLI, which Kimi Code replaced. A record is `{timestamp, message: {type, payload}}`.
import { oneLine } from '../../display/text';
import { sentenceCase } from '../../display/words';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Node } from '../../source/node';
import type { RecordReader } from '../format';
import { type CallEnd, endCall } from '../shared/call-ends';
import { firstOf } from '../shared/nodes';
import { tokenCountsAt } from '../shared/token-counts';
import { failureIn, readCall, readPart } from './parts';

const TOKEN_KEYS = {
  input: 'input_other',
  output: 'output',
  cacheRead: 'input_cache_read',
  cacheWrite: 'input_cache_creation',
};

function readResult(builder: Builder, payload: Node): void {
  const result = payload.at('return_value');
  const [output, message] = [result.at('output'), result.at('message')];
  const end: CallEnd = result.at('is_error').value === true ? failureIn(message.string ?? '') : { status: 'ok' };
  endCall(builder, payload.at('tool_call_id'), payload, { ...end, output: output.value ? output : message });
}

function readEvent(builder: Builder, event: Node): void {
  const { current: round, turn, clock } = builder;
  const [type, payload] = [event.at('type').string ?? 'Record without a type', event.at('payload')];
  const call = round?.calls.at(-1);
  if (type === 'TurnBegin' || type === 'SteerInput') {
    if (type === 'TurnBegin') turn.callsDropped();
    builder.user(event, payload.at('user_input'));
    turn.working();
  } else if (type === 'StepBegin') {
    turn.movedOn(builder.round(event));
    turn.working();
  } else if (type === 'ContentPart') readPart(builder, payload);
  else if (type === 'ToolCall') readCall(builder, payload, true);
  else if (type === 'ToolCallPart' && call) builder.append(call, payload.at('arguments_part'));
  else if (type === 'ToolResult') readResult(builder, payload);
  else if (type === 'StatusUpdate' && round && payload.at('token_usage').exists) {
    builder.setUsage(round, tokenCountsAt(payload.at('token_usage'), TOKEN_KEYS));
    if (clock.now !== null && round.at !== null)
      clock.time(round, { durationMs: clock.now - round.at, basis: 'elapsed' });
    round.alsoAt(event.ref());
    turn.responded(round.calls.length === 0);
  } else if (type === 'StepInterrupted') {
    builder.marker(event, 'interruption', 'Interrupted');
    turn.ended('interrupted');
  } else if (type === 'CompactionEnd') builder.marker(event, 'compaction', 'Context compacted');
  else {
    builder.unknown(event, sentenceCase(type));
    if (type === 'TurnEnd' && builder.thread.status === 'running') turn.ended('completed');
  }
}

export class OlderWireReader implements RecordReader {
  /** By the id of the call that started each. */
  private readonly subAgents = new Map<string | undefined, Builder>();

  constructor(private readonly main: Builder) {}

  record(record: Node): void {
    let builder = this.main;
    let event = firstOf(record, 'message') ?? record;
    for (; event.at('type').value === 'SubagentEvent'; event = event.at('payload', 'event')) {
      const id = firstOf(event.at('payload'), 'parent_tool_call_id', 'task_tool_call_id')?.string;
      const name = oneLine(event.at('payload', 'subagent_type').string ?? 'Sub-agent', 60);
      builder = this.subAgents.get(id) ?? builder.subAgent(builder.findCall(id) ?? null, name);
      this.subAgents.set(id, builder);
    }
    builder.clock.now = epochMs(record.at('timestamp').value);
    readEvent(builder, event);
  }
}
