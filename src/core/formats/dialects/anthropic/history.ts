import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { alsoAt, type TraceEvent } from '../../../model/events';
import { documentOf, type JsonDocument } from '../../../source/document';
import type { Node } from '../../../source/node';
import type { Conversation, RecordKind } from '../dialect';
import { type BlockDialect, readBlock } from './blocks';
import { ResponseReader } from './response';
import { AnthropicStream, STREAM_CHECKS } from './stream';
import { validateOrShow } from '../../shared/validate';
import { checkDemands } from './demands';

const messageSchema = z.object({
  role: z.string(),
  content: z.custom((content) => typeof content === 'string' || Array.isArray(content), 'a string or a list of blocks'),
});

/** Other providers speak this API too, and sign nothing. */
const ANTHROPIC_MODEL = /claude|anthropic|opus|sonnet|haiku/i;

/** A signature matters only where thinking is sent back, so a file without that has nothing to judge. */
const REPLAY_CHECKS = [...STREAM_CHECKS, 'missing-signature'] as const;

/** Reads one conversation. The provider joins neighbours of one role into one turn, and so does this. */
export class History implements Conversation {
  /** The model that the messages are sent to, where the file says. */
  private model: string | undefined;
  /** Responses on their own hold no results; that changes with the first message that isn't one. */
  private readonly dialect: BlockDialect = { expectsResults: false };
  private readonly stream: AnthropicStream;
  private assistantTurn: ResponseReader | null = null;
  /** What the user's turn has shown so far; null outside one. */
  private userTurn: { event: TraceEvent | null; hasLateResult?: boolean } | null = null;

  constructor(private readonly builder: Builder) {
    builder.pairing.allowsOrphans = true;
    this.stream = new AnthropicStream(builder, this.dialect);
  }

  kindOf(record: Node): RecordKind {
    if (Array.isArray(record.at('messages').value)) return 'body';
    return record.at('role').exists || (record.at('content').exists && !record.at('type').exists) ? 'message' : 'event';
  }

  *request(request: JsonDocument, repeated: number): Iterable<void> {
    const { builder } = this;
    this.model = request.get('model').string;
    if (this.model) builder.trace.models.add(this.model);
    const system = request.get('system');
    if (system.exists && repeated === 0) builder.marker(system, 'system', 'System prompt', system);

    let position = 0;
    for (const message of request.items('messages')) {
      if (position++ >= repeated) this.message(message);
      yield;
    }
    this.endUserTurn();
  }

  *response(response: JsonDocument): Iterable<void> {
    this.readResponse(response);
    yield;
  }

  event(event: Node): void {
    this.stream.event(event);
    if (this.stream.openRound) this.endUserTurn(this.stream.openRound);
  }

  endStream(): void {
    this.stream.cutOff();
  }

  endHistory(): void {
    this.endUserTurn();
  }

  message(message: Node): void {
    const { builder } = this;
    this.endStream();
    if (message.at('role').value === 'assistant' && message.at('stop_reason').value !== undefined) {
      this.readResponse(documentOf(message));
      return;
    }
    this.expectResults();
    builder.thread.status = 'unknown';
    const role = validateOrShow(builder, message, messageSchema, 'message')?.role;
    if (role === 'assistant') this.assistant(message);
    else if (role === 'user') this.user(message);
    else if (role === 'system') builder.marker(message, 'system', 'System prompt', message.at('content'));
    else if (role !== undefined) builder.note(message, oneLine(role, 60), message.at('content'));
  }

  /** A message as the provider returned it, with its own model, usage and stop reason. */
  private readResponse(response: JsonDocument): void {
    const { builder } = this;
    const model = response.get('model').string ?? this.model;
    const round = builder.round(response.ref, { model, noun: this.dialect.expectsResults ? 'Round' : 'Response' });
    this.endUserTurn(round);
    const reader = new ResponseReader(builder, round, this.dialect);
    this.assistantTurn = null;
    if (response.count('content') === null) {
      const content = response.get('content');
      if (content.string !== undefined) builder.text(content, content);
      else
        builder.fault('invalid-field', content, '"content" of this response must be a list of blocks.', {
          event: round,
        });
    }
    for (const block of response.items('content')) reader.block(block);
    reader.usage(response.get('usage'));
    reader.stop(response.get('stop_reason'));
    builder.thread.status = builder.pairing.hasOpenCalls ? 'running' : 'completed';
  }

  /** The user's turn is over, so the calls that it left open have no result. */
  private endUserTurn(next: TraceEvent | null = null): void {
    if (!this.userTurn) return;
    const { event } = this.userTurn;
    const passedBy = event?.kind === 'user' ? event : (next ?? event ?? this.builder.current);
    if (passedBy) this.builder.pairing.moveOn(passedBy);
    this.userTurn = null;
  }

  private get isForAnthropic(): boolean {
    return ANTHROPIC_MODEL.test(this.model ?? '');
  }

  private expectResults(): void {
    const { pairing } = this.builder;
    this.dialect.expectsResults = pairing.strict = pairing.uniqueIds = true;
    pairing.allowsOrphans = false;
  }

  private assistant(message: Node): void {
    const { builder } = this;
    if (this.assistantTurn) alsoAt(this.assistantTurn.round, message.ref());
    const turn = (this.assistantTurn ??= new ResponseReader(
      builder,
      builder.round(message, { model: message.at('model').string ?? this.model }),
      this.dialect,
    ));
    this.endUserTurn(turn.round);
    const content = message.at('content');
    if (content.string !== undefined) builder.text(message, content);
    for (const block of content.items()) {
      const event = turn.block(block);
      if (event && block.at('type').value === 'thinking') this.checkSignature(block, event, turn.round.model);
      if (event && this.isForAnthropic) checkDemands(builder, block, event);
    }
    turn.usage(message.at('usage'));
  }

  private user(message: Node): void {
    const { builder } = this;
    const turn = (this.userTurn ??= { event: null });
    this.assistantTurn = null;
    const content = message.at('content');
    if (content.string !== undefined) turn.event = builder.user(message, content);
    for (const block of content.items()) {
      const event = readBlock(builder, block, 'user', this.dialect);
      const isLate = event?.kind === 'call' && turn.event?.kind === 'user';
      if (event && this.isForAnthropic) checkDemands(builder, block, event, isLate && !turn.hasLateResult);
      turn.hasLateResult ||= isLate;
      // A result that found its call has no event of its own in this turn.
      if (event && event.kind !== 'call' && turn.event?.kind !== 'user') turn.event = event;
    }
  }

  private checkSignature(block: Node, event: TraceEvent, model: string | null): void {
    const signature = block.at('signature');
    if (model !== null && !ANTHROPIC_MODEL.test(model)) return;
    this.builder.trace.traits.checks = REPLAY_CHECKS;
    if (signature.string?.trim()) return;
    const lack = signature.exists ? 'a blank signature' : 'no signature';
    const message = `This thinking block has ${lack}; Anthropic refuses a history that replays it.`;
    this.builder.fault('missing-signature', signature.exists ? signature : block.at('type'), message, { event });
  }
}
