import * as z from 'zod';
import { formatDuration } from '../../display/units';
import type { Builder } from '../../model/builder';
import { amend, type Round } from '../../model/events';
import type { StopReason } from '../../model/values';
import { constant } from '../../source/decoders';
import type { Node, Ref } from '../../source/node';
import { endCall } from '../shared/call-ends';
import { tokens, validate, validateOrShow } from '../shared/validate';
import type { Permissions } from './permissions';
import { callEndOf } from './results';
import type { SessionSpend } from './spend';

const promptSchema = z.object({ data: z.object({ content: z.string() }) });
const messageSchema = z.object({ data: z.object({ toolRequests: z.array(z.unknown()).nullish() }) });
const requestSchema = z.object({ toolCallId: z.string(), name: z.string() });
const toolEventSchema = z.object({ data: z.object({ toolCallId: z.string() }) });

const STOPS = new Map<unknown, StopReason>([
  ['length', 'token-limit'],
  ['content_filter', 'refusal'],
]);
/** Requests that answer no prompt. */
const SIDE_REQUEST = /compaction|background|sampling/;

/** The messages and calls of the main agent or of one sub-agent. */
export class Agent {
  /** The start of a round that has no response yet. */
  private opening: { ref: Ref; at: number | null } | null = null;
  /** The round that further messages belong to, until a result or a prompt comes. */
  private round: Round | null = null;
  private apiCallId: string | undefined;
  /** The latest round that a usage record was about. */
  private metered: Round | null = null;
  private hasReasoning = false;
  /** Whether rounds have events for their start and end. Without them, an answer with no call ends the turn. */
  private isBracketed = false;

  constructor(
    readonly builder: Builder,
    private readonly spend: SessionSpend,
    private readonly permissions: Permissions,
  ) {}

  prompt(event: Node): void {
    const { builder } = this;
    if (!validateOrShow(builder, event, promptSchema, 'user message')) return;
    const content = event.at('data', 'content');
    const source = event.at('data', 'source').string;
    const isInjected = (source ?? 'user') !== 'user' || event.at('data', 'isAutopilotContinuation').value === true;
    if (isInjected && !builder.thread.parent) builder.marker(event, 'notification', 'Injected message', content);
    else builder.user(event, content);
    builder.turn.working();
    this.round = null;
  }

  startTurn(event: Node): void {
    const { builder } = this;
    if (this.opening) builder.note(this.opening.ref, 'Round without a response');
    this.opening = { ref: event.ref(), at: builder.clock.now };
    this.isBracketed = true;
    this.round = null;
    builder.turn.working();
  }

  /** A "turn" here is one round; the person's turn is over when a round asks for no tool. */
  endTurn(event: Node): void {
    const { builder } = this;
    const { current, thread } = builder;
    if (this.opening) builder.note(this.opening.ref, 'Round without a response').alsoAt(event.ref());
    else if (current) current.alsoAt(event.ref());
    else builder.note(event, 'End of a round');
    if (thread.status === 'running' && !this.opening && !current?.calls.length) builder.turn.responded(true);
    this.opening = this.round = null;
  }

  reasoning(event: Node): void {
    const content = event.at('data', 'content');
    if (!content.string || (this.round && this.hasReasoning)) this.builder.note(event, 'Reasoning record');
    else {
      this.roundFor(event);
      this.builder.reasoning(event, content);
      this.hasReasoning = true;
    }
  }

  message(event: Node): void {
    const { builder } = this;
    const data = event.at('data');
    if (!validateOrShow(builder, event, messageSchema, 'assistant message')) return;
    const round = this.roundFor(event);
    const outputTokens = validate(builder, data.at('outputTokens'), tokens, 'token count', round) ?? null;
    if (outputTokens !== null && round !== this.metered)
      builder.setUsage(round, { outputTokens: outputTokens + (round.usage?.outputTokens ?? 0) });
    this.spend.respond(outputTokens);

    const [thought, content] = [data.at('reasoningText'), data.at('content')];
    const opaque = data.at(data.at('encryptedContent').string ? 'encryptedContent' : 'reasoningOpaque');
    if (!this.hasReasoning && thought.string) builder.reasoning(thought, thought);
    else if (!this.hasReasoning && opaque.string) builder.reasoning(opaque, null, { sealed: 'encrypted' });
    this.hasReasoning = false;
    if (content.string?.trim()) builder.text(content, content);
    if (data.at('serverTools').exists) builder.unknown(data.at('serverTools'), 'Tools that the provider ran');
    for (const request of data.at('toolRequests').items()) {
      const name = validateOrShow(builder, request, requestSchema, 'tool request')?.name;
      if (name === undefined) builder.pairBy({ allowsOrphans: true });
      else builder.call(request, { id: request.at('toolCallId'), name, input: request.at('arguments') });
    }
    if (!this.isBracketed) builder.turn.responded(round.calls.length === 0);
  }

  /** The record of a request's usage, which may come before its response or after it. */
  usage(event: Node): void {
    const { builder } = this;
    const record = event.at('data', 'usage').exists ? event.at('data', 'usage') : event.at('data');
    const usage = this.spend.request(event.at('type').string ?? '', record);
    const isSide = ['interactionType', 'initiator'].some((key) => SIDE_REQUEST.test(record.at(key).string ?? ''));
    const isLate = !this.opening && builder.current !== this.metered;
    if (!usage || isSide || (!isLate && !this.opening && this.isBracketed)) {
      if (usage) builder.addUsage(usage);
      builder.note(event, 'Usage record');
      return;
    }
    if (!isLate) this.round = null;
    const round = (this.metered = (isLate && builder.current) || this.roundFor(event));
    if (isLate) round.alsoAt(event.ref());
    builder.setUsage(round, usage);
    builder.setModel(round, round.model ?? record.at('model').string);
    const finish = record.at('finishReason');
    const stop = record.at('contentFilterTriggered').value === true ? 'refusal' : STOPS.get(finish.value);
    if (stop ?? finish.exists) builder.turn.responseEnded(round, stop ?? 'finished', finish);
    if (stop === 'refusal') builder.marker(finish, 'refusal', 'Stopped by the content filter');
  }

  /** The request and the start are one call, which is timed from the start. */
  startTool(event: Node): void {
    const { builder } = this;
    const id = validateOrShow(builder, event, toolEventSchema, 'tool start')?.data.toolCallId;
    if (id === undefined) return;
    const data = event.at('data');
    const call = builder.findCall(id);
    if (call) {
      call.alsoAt(event.ref());
      if (!call.resultRef) call.at = builder.clock.now;
      this.permissions.started = call;
    } else {
      const name = data.at('toolName').string ?? 'Tool without a name';
      this.permissions.started = builder.call(event, { id: data.at('toolCallId'), name, input: data.at('arguments') });
    }
  }

  completeTool(event: Node): void {
    const { builder } = this;
    const id = validateOrShow(builder, event, toolEventSchema, 'tool result')?.data.toolCallId;
    if (id === undefined) return;
    const data = event.at('data');
    const known = builder.findCall(id);
    const { waitedMs, isDenied } = known ? this.permissions.settle(known) : { waitedMs: 0, isDenied: false };
    const call = endCall(builder, data.at('toolCallId'), event, callEndOf(data, isDenied));
    this.round = null;
    if (!call || call.durationMs === null || waitedMs === 0) return;
    builder.clock.time(call, { durationMs: call.durationMs - waitedMs, basis: 'elapsed' });
    const wait = { label: 'Wait for approval', value: formatDuration(waitedMs), note: 'Left out of the duration.' };
    amend(call, { describe: constant([{ title: 'Approval', facts: [{ ...wait, inHover: true }] }]) });
  }

  /** The work stopped in the middle, which excuses the calls that are open. */
  stop(ending: 'interrupted' | 'failed'): void {
    this.builder.turn.abortedEarlier();
    this.builder.turn.ended(ending);
    this.round = null;
  }

  private roundFor(event: Node): Round {
    const { builder, opening } = this;
    const { now, lastWorkAt } = builder.clock;
    const apiCallId = event.at('data', 'apiCallId').string;
    const isAnother = apiCallId !== undefined && this.apiCallId !== undefined && apiCallId !== this.apiCallId;
    let round = isAnother ? null : this.round;
    if (round) round.alsoAt(event.ref());
    else {
      round = builder.round(event);
      round.at = opening?.at ?? lastWorkAt ?? now;
      if (opening) round.alsoAt(opening.ref);
      builder.turn.movedOn(round);
      builder.saw.failures.add(null);
      this.hasReasoning = false;
    }
    const hasStart = (opening?.at ?? lastWorkAt) !== null;
    const durationMs = now !== null && round.at !== null && hasStart ? now - round.at : null;
    builder.clock.time(round, { durationMs, basis: 'elapsed' });
    builder.setModel(round, event.at('data', 'model').string);
    this.apiCallId = apiCallId;
    this.opening = null;
    return (this.round = round);
  }
}
