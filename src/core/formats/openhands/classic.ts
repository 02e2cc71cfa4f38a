// Actions and observations. A result names its action in `cause`, and both repeat the model's whole response.
import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Call } from '../../model/events';
import type { Node } from '../../source/node';
import { readOpenAiUsage } from '../dialects/openai-common';
import { endCall, failedExit } from '../shared/call-ends';
import { endInFailure } from '../shared/failure';
import type { StatedSpend } from '../shared/stated-spend';
import { validate } from '../shared/validate';
import { totalOf } from './metrics';

const metadataSchema = z.object({ tool_call_id: z.string() });
const BOOKKEEPING = /^(?:null|recall|change_agent_state|condensation_request|initialize|start)$/;
/** These end the run, or hand it to another agent whose events follow. */
const WITHOUT_RESULT = /^(?:finish|reject|delegate)$/;

/** OpenHands reports a limit on steps or spend as an error too. */
export function endWithError(builder: Builder, origin: Node, reason: Node): void {
  if (!reason.string?.includes('reached maximum')) endInFailure(builder, 'run', origin, 'The run failed', reason);
  else {
    builder.marker(origin, 'interruption', 'Stopped at a limit', reason);
    builder.turn.ended('interrupted');
  }
}

export class ClassicEvents {
  private readonly calls = new Map<unknown, Call>();
  private responseId: string | undefined;

  constructor(
    private readonly builder: Builder,
    private readonly spend: StatedSpend,
  ) {}

  read(event: Node): void {
    const action = event.at('action').string;
    this.builder.clock.now = epochMs(event.at('timestamp').value);
    if (action === undefined) this.readObservation(event, event.at('observation').string ?? '');
    else this.readAction(event, action);
    if (event.at('llm_metrics').exists) this.spend.reach(totalOf([event.at('llm_metrics')]));
  }

  private readAction(event: Node, action: string): void {
    const { builder } = this;
    const [args, isOwn] = [event.at('args'), event.at('source').value === 'agent'];
    if (action === 'system') builder.marker(event, 'system', 'System prompt', args.at('content'));
    else if (action === 'condensation') builder.marker(event, 'compaction', 'History condensed', args.at('summary'));
    else if (BOOKKEEPING.test(action)) builder.note(event, action);
    else if (isOwn) this.readOwnAction(event, action);
    else if (action === 'message') builder.turn.personSpoke(builder.user(event, args.at('content')));
    else builder.marker(event, 'command', oneLine(event.at('message').string || action), args);
  }

  private readOwnAction(event: Node, action: string): void {
    const { builder } = this;
    const [args, metadata] = [event.at('args'), event.at('tool_call_metadata')];
    const response = metadata.at('model_response');
    const answer = response.at('choices', 0, 'message');
    const responseId = response.at('id').string;
    if (responseId === undefined || responseId !== this.responseId) {
      const round = builder.round(event, { model: response.at('model').string });
      builder.turn.movedOn(round);
      readOpenAiUsage(builder, round, response.at('usage'));
      if (answer.at('reasoning_content').string) builder.reasoning(event, answer.at('reasoning_content'));
      const text = answer.exists ? answer.at('content') : args.at(action === 'message' ? 'content' : 'thought');
      if (text.string) builder.text(text, text);
    }
    this.responseId = responseId;
    builder.turn.responded(action === 'message' || action === 'finish');
    if (action === 'message') return;
    const id = metadata.at('tool_call_id');
    const asked = answer
      .at('tool_calls')
      .items()
      .find((call) => call.at('id').value === id.value);
    const call = builder.call(event, {
      id: id.exists ? id : null,
      name: metadata.at('function_name').string ?? action,
      input: asked?.at('function', 'arguments') ?? args,
      expectsResult: !WITHOUT_RESULT.test(action),
    });
    if (metadata.exists) validate(builder, metadata, metadataSchema, 'tool call', call);
    this.calls.set(event.at('id').value, call);
    if (action === 'finish' && args.at('final_thought').string) builder.text(event, args.at('final_thought'));
  }

  private readObservation(event: Node, kind: string): void {
    const { builder } = this;
    const [content, extras, id] = [
      event.at('content'),
      event.at('extras'),
      event.at('tool_call_metadata', 'tool_call_id'),
    ];
    const caused = this.calls.get(event.at('cause').value);
    const target = builder.findCall(id.string) ? id : (caused ?? (id.exists && id));
    const state = extras.at('agent_state').value;
    if (target && kind !== 'agent_state_changed') {
      const code = extras.at('metadata', 'exit_code').number ?? extras.at('exit_code').number;
      const failed = kind === 'error' || extras.at('error').value === true || content.string?.startsWith('ERROR:');
      const status = kind === 'user_rejected' ? 'denied' : failed ? 'error' : 'ok';
      // -1 is a command that is still running.
      endCall(builder, target, event, { status, output: content, ...failedExit(code === -1 ? 0 : code) });
    } else if (state === 'error') endWithError(builder, event, extras.at('reason'));
    else if (state === 'stopped' || state === 'paused') {
      builder.marker(event, 'interruption', state === 'paused' ? 'Paused' : 'Stopped');
      builder.turn.ended('interrupted');
    } else if (kind === 'error') builder.marker(event, 'error', 'Error told to the agent', content);
    else builder.note(event, oneLine(kind, 60), content.string ? content : null);
  }
}
