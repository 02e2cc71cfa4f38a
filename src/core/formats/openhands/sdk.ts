// The events of OpenHands' SDK.
import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { decoders } from '../../source/decoders';
import { asString, type Node } from '../../source/node';
import { endCall, failedExit, TIMED_OUT } from '../shared/call-ends';
import { endInFailure } from '../shared/failure';
import { membersOf } from '../shared/nodes';
import type { StatedSpend } from '../shared/stated-spend';
import { validateOrShow } from '../shared/validate';
import { totalOf } from './metrics';

const actionSchema = z.object({ tool_name: z.string(), tool_call_id: z.string() });
const BOOKKEEPING = /^(?:Condensation(?:Request|SummaryEvent)|TokenEvent|LLMCompletionLogEvent|HookExecutionEvent)$/;
/** Some models' text repeats their reasoning. */
const AS = decoders('openhands', {
  spoken: (text: unknown) => asString(text).replace(/^\s*<think>[^]*?<\/think>\s*/, ''),
});

export class SdkEvents {
  private responseId: string | undefined;
  /** A stream that was joined midway may lack the call of a result. */
  private hasPrompt = false;

  constructor(
    private readonly builder: Builder,
    private readonly spend: StatedSpend,
  ) {}

  read(event: Node): void {
    const { builder } = this;
    const [kind = '', id, message] = [event.at('kind').string, event.at('tool_call_id'), event.at('llm_message')];
    this.hasPrompt ||= kind === 'SystemPromptEvent' || message.at('role').value === 'user';
    builder.pairBy({ allowsOrphans: !this.hasPrompt });
    builder.clock.now = epochMs(event.at('timestamp').value);
    if (kind === 'SystemPromptEvent')
      builder.marker(event, 'system', 'System prompt', event.at('system_prompt', 'text'));
    else if (kind === 'MessageEvent' && message.at('role').value !== 'assistant') {
      builder.user(event, message.at('content'));
      builder.turn.working();
    } else if (kind === 'MessageEvent') {
      this.readAnswer(event, message, message.at('content'));
      builder.turn.responded(true);
    } else if (kind === 'ActionEvent') this.readAction(event);
    else if (kind === 'ObservationEvent') {
      const observation = event.at('observation');
      const code = observation.at('exit_code').number;
      const status = observation.at('is_error').value === true ? 'error' : 'ok';
      const end = observation.at('timeout').value === true ? TIMED_OUT : failedExit(code === -1 ? 0 : code);
      endCall(builder, id, event, { status, output: observation.first('content', 'output'), ...end });
      if (event.at('tool_name').value === 'finish') builder.turn.ended('completed');
    } else if (kind === 'UserRejectObservation')
      endCall(builder, id, event, { status: 'denied', output: event.at('rejection_reason') });
    else if (kind === 'AgentErrorEvent') endCall(builder, id, event, { status: 'error', output: event.at('error') });
    else if (kind === 'ConversationErrorEvent')
      endInFailure(builder, 'run', event, 'The conversation failed', event.at('detail'));
    else if (kind === 'PauseEvent') builder.marker(event, 'interruption', 'Paused');
    else if (kind === 'InterruptEvent') {
      builder.marker(event, 'interruption', 'Interrupted');
      builder.turn.ended('interrupted');
    } else if (kind === 'ACPToolCallEvent') builder.missed(event, builder.note(event, kind));
    else if (kind === 'Condensation') builder.marker(event, 'compaction', 'History condensed', event.at('summary'));
    else if (kind === 'ConversationStateUpdateEvent') this.readState(event);
    else if (BOOKKEEPING.test(kind)) builder.note(event, kind);
    else builder.unknown(event, oneLine(kind, 60));
  }

  private readAnswer(event: Node, holder: Node, parts: Node): void {
    const { builder } = this;
    const responseId = event.at('llm_response_id').string;
    if (responseId === undefined || responseId !== this.responseId) builder.turn.movedOn(builder.round(event));
    this.responseId = responseId;
    const reasoning = holder.at('reasoning_content');
    if (reasoning.string) builder.reasoning(reasoning, reasoning);
    else
      for (const block of holder.at('thinking_blocks').items())
        builder.reasoning(
          block,
          block.at('thinking'),
          block.at('thinking').string ? undefined : { sealed: 'redacted' },
        );
    for (const part of parts.items()) {
      const text = reasoning.string ? part.at('text').via(AS.spoken) : part.at('text');
      if (text.string) builder.text(part, text);
    }
  }

  private readAction(event: Node): void {
    const { builder } = this;
    const name = validateOrShow(builder, event, actionSchema, 'action')?.tool_name;
    if (name === undefined) return;
    this.readAnswer(event, event, event.at('thought'));
    builder.call(event, {
      id: event.at('tool_call_id'),
      name,
      input: event.at('action').exists ? event.at('action') : event.at('tool_call', 'arguments'),
    });
    builder.turn.working();
  }

  private readState(event: Node): void {
    const { builder } = this;
    const [key = 'state', value] = [event.at('key').string, event.at('value')];
    const metrics = membersOf((key === 'full_state' ? value.at('stats') : value).at('usage_to_metrics')).map(
      ([, each]) => each,
    );
    builder.note(event, oneLine(key, 60));
    this.spend.reach(totalOf(metrics));
    for (const each of metrics) {
      const model = each.at('model_name').string;
      if (model && model !== 'default') builder.trace.models.add(model);
    }
    if (key === 'execution_status' && value.value === 'finished') builder.turn.ended('completed');
  }
}
