import * as z from 'zod';
import { oneLine } from '../../display/text';
import { sentenceCase } from '../../display/words';
import type { Builder } from '../../model/builder';
import type { Entry, Round } from '../../model/events';
import type { CallStatus } from '../../model/values';
import type { Node } from '../../source/node';
import type { RecordReader } from '../format';
import { firstAt } from '../shared/nodes';
import { tokens, validate, validateOrShow } from '../shared/validate';
import { readSummary } from './summary';

/** Events of work that is charged to the turn but has no `turn_usage` of its own. */
const OTHER_SPEND = /^(?:compaction_|purge_|agent_|sub_agent_|routed_turn_usage)/;
/** The protocol's other events, none of which holds any of the conversation that is not told elsewhere. */
const BOOKKEEPING =
  /^(?:(?:turn_started|status|route_dispatched|prefix_cache_change|(?:message|thinking)_complete|advisory_note)$|(?:tool|operation|request|provider_request|workspace|snapshots|goal|workflow|mcp|approval|user_input|elevation|lsp|pause|resume)_)/;

const deltaSchema = z.object({ delta: z.string() });
const callSchema = z.object({ tool_call_id: z.string(), tool_name: z.string() });
const resultSchema = z.object({ tool_call_id: z.string(), result: z.object({}) });
const usageSchema = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  prompt_cache_hit_tokens: tokens,
  prompt_cache_write_tokens: tokens,
});
const NEW_TURN = { input: 0, output: 0, hasOtherSpend: false, hasError: false };

function statusOfResult(result: Node): CallStatus {
  if (result.at('error', 'kind').value === 'permission_denied') return 'denied';
  if (result.at('metadata', 'side_effect_status').value === 'not_started') return 'not-run';
  return result.at('outcome').value === 'err' || result.at('success').value === false ? 'error' : 'ok';
}

/** Reads the engine's events. No event opens a request: its first output does, and its `turn_usage` ends it. */
export class EngineLog implements RecordReader {
  private model: string | undefined;
  private soFar = { ...NEW_TURN };
  private request: Round | null = null;
  private prose: Entry | null = null;
  private messagesSeen = 0;

  constructor(private readonly builder: Builder) {
    builder.trace.finalState = { requests: null, workspace: null };
  }

  record(node: Node): void {
    const { builder } = this;
    const tag = node.at('event').string;
    if (tag === undefined) {
      if (node.at('harness_summary').exists) builder.trace.finalState = readSummary(builder, node);
      else builder.unknown(node, 'Record');
      return;
    }
    this.model = node.at('route', 'model').string ?? node.at('model').string ?? this.model;
    if (this.model) builder.trace.models.add(this.model);
    if (OTHER_SPEND.test(tag)) this.soFar.hasOtherSpend = true;
    this.readEvent(tag, node);
  }

  private readEvent(tag: string, node: Node): unknown {
    const { builder } = this;
    switch (tag) {
      case 'turn_started':
        this.soFar = { ...NEW_TURN };
        builder.turn.working();
        break;
      case 'session_updated':
        return this.readPrompts(node);
      case 'message_started':
      case 'thinking_started':
        this.prose = null;
        return this.openRequest(node).alsoAt(node.ref());
      case 'message_complete':
      case 'thinking_complete':
        if (builder.current) return (this.prose ?? builder.current).alsoAt(node.ref());
        break;
      case 'response_delta':
        return this.readDelta(node);
      case 'turn_usage':
        return this.readUsage(node);
      case 'tool_call_started':
        return this.readCall(node);
      case 'tool_call_complete':
        return this.readResult(node);
      case 'approval_required': {
        const tool = oneLine(node.at('tool_name').string ?? 'a call', 60);
        return builder.marker(node, 'notification', `Approval asked for ${tool}`);
      }
      case 'compaction_completed':
        return builder.marker(node, 'compaction', 'Context compacted', node.at('message'));
      case 'error':
        return this.readError(node);
      case 'turn_complete':
        return this.endTurn(node);
    }
    if (!BOOKKEEPING.test(tag) && !OTHER_SPEND.test(tag)) return builder.unknown(node, sentenceCase(tag));
    return builder.note(node, sentenceCase(tag), node.at('message').string ? node.at('message') : null);
  }

  private openRequest(node: Node): Round {
    if (this.request) return this.request;
    this.prose = null;
    this.request = this.builder.round(node, { model: this.model });
    this.builder.turn.movedOn(this.request);
    return this.request;
  }

  /** Each update repeats the whole conversation. Only what the person said has no event of its own. */
  private readPrompts(node: Node): void {
    const { builder } = this;
    builder.note(node, 'Session updated');
    const messages = node.at('messages').items();
    for (const message of messages.slice(this.messagesSeen)) {
      if (message.at('role').value !== 'user') continue;
      const content = message.at('content');
      for (const text of content.string ? [content] : content.items().map((block) => block.at('text'))) {
        if (text.string?.startsWith('<turn_meta>')) builder.note(text, 'Context added by the engine', text);
        else if (text.string) builder.user(text, text);
      }
    }
    this.messagesSeen = messages.length;
  }

  private readDelta(node: Node): void {
    const { builder } = this;
    if (!validateOrShow(builder, node, deltaSchema, 'delta')) return;
    this.openRequest(node);
    const kind = /reason|think/i.test(node.at('channel').string ?? '') ? 'reasoning' : 'text';
    if (this.prose?.kind !== kind) this.prose = builder[kind](node, null);
    builder.append(this.prose, node.at('delta'));
  }

  private readUsage(node: Node): void {
    const { builder, soFar } = this;
    const round = this.openRequest(node);
    this.request = null;
    round.alsoAt(node.ref());
    builder.saw.failures.add(null);
    const usage = validate(builder, node.at('usage'), usageSchema, 'usage', round);
    soFar.hasOtherSpend ||= !usage;
    if (!usage) return;
    soFar.input += usage.input_tokens ?? 0;
    soFar.output += usage.output_tokens ?? 0;
    builder.setUsage(round, {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.prompt_cache_hit_tokens,
      cacheWriteTokens: usage.prompt_cache_write_tokens,
    });
    builder.trace.usageNotes.add("These are the sums of each request's usage.");
  }

  private readCall(node: Node): void {
    const { builder } = this;
    const fields = validateOrShow(builder, node, callSchema, 'tool call');
    if (fields) builder.call(node, { id: node.at('tool_call_id'), name: fields.tool_name, input: node.at('input') });
  }

  private readResult(node: Node): void {
    if (!validateOrShow(this.builder, node, resultSchema, 'tool result')) return;
    const result = node.at('result');
    const output = firstAt(result, [['content'], ['error', 'message'], ['error']]);
    this.builder.result(node, node.at('tool_call_id'), { status: statusOfResult(result), output });
  }

  private readError(node: Node): void {
    const { builder } = this;
    const text = node.at('message');
    if (node.at('recoverable').value !== true) {
      // Once a request's calls have been dealt with, a failure is the next request's.
      const last = builder.current;
      builder.turn.responseEnded(last && last.calls.length === 0 ? last : this.openRequest(node), 'failed');
    }
    const event = builder.marker(node, 'error', 'Error', text);
    builder.saw.failure('request', text.exists ? text : node.at('event'), event, text.string);
    this.soFar.hasError = true;
  }

  private endTurn(node: Node): void {
    const { builder, soFar } = this;
    const status = node.at('status');
    this.request = null;
    if (status.value === 'interrupted') {
      builder.marker(node, 'interruption', 'Interrupted');
      builder.turn.ended('interrupted');
      if (builder.current?.calls.length === 0) builder.turn.responseEnded(builder.current, 'interrupted');
    } else if (status.value === 'failed') {
      const event = builder.marker(node, 'error', 'Turn failed', node.at('error'));
      builder.turn.ended('failed');
      if (!soFar.hasError) builder.saw.failure('turn', status, event, node.at('error').string);
    } else {
      builder.turn.ended('completed');
      builder.turn.movedOn(builder.note(node, 'Turn complete'));
    }
    for (const side of ['input', 'output'] as const) {
      const claim = { what: `${side} tokens`, sum: soFar[side], mayExceed: soFar.hasOtherSpend };
      const total = node.at('usage', `${side}_tokens`);
      builder.claimTotal(total, claim);
      const rest = (total.number ?? 0) - claim.sum;
      if (!claim.mayExceed || rest <= 0) continue;
      builder.addUsage({ [`${side}Tokens`]: rest });
      builder.trace.usageNotes.add("A turn's total adds what it spent outside its requests, such as on compaction.");
    }
    this.soFar = { ...NEW_TURN };
  }
}
