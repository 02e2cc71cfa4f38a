import * as z from 'zod';
import { sentenceCase } from '../../display/words';
import { addFragment, AS_JSON, Fragments } from '../../model/body';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Call } from '../../model/events';
import type { UsageInput } from '../../model/usage';
import type { Node } from '../../source/node';
import type { RecordReader } from '../format';
import { endInFailure } from '../shared/failure';
import { tokenCountsAt } from '../shared/token-counts';
import { amountOf, validateOrShow } from '../shared/validate';

const messageSchema = z.object({ type: z.string() });
/** By kind of message, the tool that it shows. A `tool` message names its own. */
const TOOLS = new Map([
  ['tool', undefined],
  ['command', 'execute_command'],
  ['use_mcp_server', 'use_mcp_tool'],
  ['browser_action_launch', 'browser_action'],
  ['browser_action', 'browser_action'],
]);
const OUTPUTS = ['command_output', 'mcp_server_response', 'browser_action_result'];

const TOKEN_KEYS = { input: 'tokensIn', output: 'tokensOut', cacheRead: 'cacheReads', cacheWrite: 'cacheWrites' };

function usageIn(figures: Node): UsageInput {
  return Object.assign(tokenCountsAt(figures, TOKEN_KEYS), { costUsd: amountOf(figures.at('cost')) });
}

/** What the chat view showed. It has times and costs, but seldom the result of a call, and never its outcome. */
export class ClineView implements RecordReader {
  private call: Call | null = null;

  constructor(private readonly builder: Builder) {}

  record(message: Node): void {
    const { builder } = this;
    const type = validateOrShow(builder, message, messageSchema, 'message')?.type;
    if (type === undefined) return;
    const kind = message.at(type).string ?? type;
    const text = message.at('text');
    builder.clock.now = epochMs(message.at('ts').value);
    const isTask = kind === 'task' || (kind === 'text' && !builder.current && builder.thread.status === 'unknown');
    if (isTask || kind === 'user_feedback') builder.turn.personSpoke(builder.user(message, text));
    else if (kind === 'api_req_started') this.readRequest(message, text.via(AS_JSON));
    else if (TOOLS.has(kind)) this.readCall(message, TOOLS.get(kind), text);
    else if (OUTPUTS.includes(kind) && this.call && text.string) this.readOutput(this.call, message, text);
    else if (kind === 'reasoning') builder.reasoning(message, text);
    else if (kind === 'text' && text.string) builder.text(message, text);
    else if (kind === 'completion_result' || kind === 'plan_mode_respond') {
      const response = text.via(AS_JSON).at('response');
      if (text.string) builder.text(message, response.exists ? response : text);
      else builder.note(message, 'Task complete');
      builder.turn.ended('completed');
    } else this.readNotice(message, kind, text);
  }

  private readRequest(message: Node, request: Node): void {
    const { builder } = this;
    const { traits } = builder.trace;
    const round = builder.round(message, { model: message.at('modelInfo', 'modelId').string });
    const usage = usageIn(request);
    builder.clock.markWork(round.at);
    builder.setUsage(round, usage);
    builder.saw.failures.add(null);
    builder.turn.working();
    // Whether input includes cached tokens depends on the fork, its version and the provider.
    if ((usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0) > (usage.inputTokens ?? 0))
      traits.cacheAccounting = 'separate';
    else if (traits.cacheAccounting === 'unknown' && request.at('apiProtocol').value === 'openai')
      traits.cacheAccounting = 'included';

    const cause = request.at('cancelReason');
    if (!cause.exists) return;
    builder.turn.responseEnded(round, cause.value === 'user_cancelled' ? 'interrupted' : 'failed');
    if (cause.value !== 'user_cancelled')
      endInFailure(builder, 'request', cause, 'API error', request.at('streamingFailedMessage'));
  }

  private readCall(message: Node, tool: string | undefined, text: Node): void {
    const input = text.via(AS_JSON);
    const name = tool ?? input.at('tool').string ?? 'Tool without a name';
    // It asks the person to hand a finished sub-task back.
    if (name === 'finishTask') this.builder.note(message, 'Finish task');
    else this.call = this.builder.call(message, { id: null, name, input, expectsResult: false });
  }

  private readOutput(call: Call, message: Node, text: Node): void {
    if (call.resultRef) call.alsoAt(message.ref());
    const output = call.output instanceof Fragments ? call.output : new Fragments();
    addFragment(output, text);
    this.builder.finish(call, call.resultRef ?? message, { status: 'unknown' });
    call.output = output;
  }

  private readNotice(message: Node, kind: string, text: Node): void {
    const { builder } = this;
    const condensed = message.at('contextCondense');
    if (kind === 'followup')
      builder.marker(
        message,
        'notification',
        'Question to the user',
        text.via(AS_JSON).at('question').exists ? text.via(AS_JSON).at('question') : text,
      );
    else if (kind === 'api_req_failed' && builder.thread.status !== 'failed')
      endInFailure(builder, 'request', message, 'API error', text);
    else if (kind === 'error' || kind === 'diff_error') builder.marker(message, 'error', sentenceCase(kind), text);
    else if (kind === 'condense_context') {
      builder.marker(message, 'compaction', 'Context condensed', condensed.at('summary'));
      builder.addUsage(usageIn(condensed));
    } else if (kind === 'deleted_api_reqs' || kind === 'subagent_usage') {
      builder.note(message, sentenceCase(kind));
      builder.addUsage(usageIn(text.via(AS_JSON)));
    } else builder.unknown(message, sentenceCase(kind));
  }
}
