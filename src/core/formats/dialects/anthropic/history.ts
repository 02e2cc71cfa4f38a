import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { TraceEvent } from '../../../model/events';
import { documentOf, type JsonDocument } from '../../../source/document';
import type { Node } from '../../../source/node';
import type { Conversation, RecordKind } from '../dialect';
import { readNewMessages } from '../new-messages';
import { type BlockOptions, contentSchema, readBlock } from './blocks';
import { ResponseReader } from './response';
import { readStop } from './stop';
import { AnthropicStream } from './stream';
import { validateOrShow } from '../../shared/validate';
import { noteDemands } from './demands';

const messageSchema = z.object({ role: z.string(), content: contentSchema });

/** Other providers speak this API too, and sign nothing. */
const ANTHROPIC_MODEL = /claude|anthropic|opus|sonnet|haiku/i;

/** Reads one conversation. The provider joins neighbours of one role into one turn, and so does this. */
export class History implements Conversation {
  /** The model that the messages are sent to, where the file says. */
  private model: string | undefined;
  /** Responses on their own hold no results; that changes with the first message that isn't one. */
  private readonly options: BlockOptions = { expectsResults: false };
  private readonly stream: AnthropicStream;
  private assistantTurn: ResponseReader | null = null;
  /** What the user's turn has shown so far; null outside one. */
  private userTurn: { event: TraceEvent | null; hasLateResult?: boolean } | null = null;

  constructor(private readonly builder: Builder) {
    builder.pairBy({ allowsOrphans: true });
    this.stream = new AnthropicStream(builder, this.options);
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

    yield* readNewMessages(request.items('messages'), repeated, (message) => this.message(message));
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
    this.options.expectsResults = true;
    builder.pairBy({ strict: true, uniqueIds: true, allowsOrphans: false });
    builder.turn.stated('unknown');
    // A system message may only change the settings of the turns after it.
    if (message.at('output_config').exists && !message.at('content').exists)
      return void builder.note(message, 'Settings');
    const role = validateOrShow(builder, message, messageSchema, 'message')?.role;
    if (role === 'assistant') this.assistant(message);
    else if (role === 'user') this.user(message);
    else if (role === 'system') builder.marker(message, 'system', 'System prompt', message.at('content'));
    else if (role !== undefined)
      builder.missed(message, builder.note(message, oneLine(role, 60), message.at('content')));
  }

  /** A message as the provider returned it, with its own model, usage and stop reason. */
  private readResponse(response: JsonDocument): void {
    const { builder } = this;
    const model = response.get('model').string ?? this.model;
    const round = builder.round(response.ref, { model, noun: this.options.expectsResults ? 'Round' : 'Response' });
    this.endUserTurn(round);
    const reader = new ResponseReader(builder, round, this.options);
    this.assistantTurn = null;
    if (response.count('content') === null) {
      const content = response.get('content');
      if (content.string !== undefined) builder.text(content, content);
      else builder.saw.badField(content, { holder: 'response', field: 'content', expected: 'a list', event: round });
    }
    for (const block of response.items('content')) reader.block(block);
    for (const block of response.items('incomplete_content')) reader.incomplete(block);
    reader.usage(response.get('usage'));
    builder.turn.responseEnded(
      round,
      readStop(builder, round, response.get('stop_reason'), response.get('stop_details')),
    );
    if (round.status === 'completed') builder.turn.responded(!builder.turn.hasOpenCalls);
  }

  /** The user's turn is over, so the calls that it left open have no result. */
  private endUserTurn(next: TraceEvent | null = null): void {
    if (!this.userTurn) return;
    const { event } = this.userTurn;
    const passedBy = event?.kind === 'user' ? event : (next ?? event ?? this.builder.current);
    if (passedBy) this.builder.turn.movedOn(passedBy);
    this.userTurn = null;
  }

  private get isForAnthropic(): boolean {
    return ANTHROPIC_MODEL.test(this.model ?? '');
  }

  private assistant(message: Node): void {
    const { builder } = this;
    if (this.assistantTurn) this.assistantTurn.round.alsoAt(message.ref());
    const turn = (this.assistantTurn ??= new ResponseReader(
      builder,
      builder.round(message, { model: message.at('model').string ?? this.model }),
      this.options,
    ));
    this.endUserTurn(turn.round);
    const isSigned = turn.round.model === null || ANTHROPIC_MODEL.test(turn.round.model);
    const content = message.at('content');
    if (content.string !== undefined) builder.text(message, content);
    for (const block of content.items()) {
      const event = turn.block(block);
      if (event && isSigned && block.at('type').value === 'thinking') builder.saw.signature(block, event);
      if (event && this.isForAnthropic) noteDemands(builder, block, event);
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
      const event = readBlock(builder, block, 'user', this.options);
      const isLate = event?.kind === 'call' && turn.event?.kind === 'user';
      if (event && this.isForAnthropic) noteDemands(builder, block, event, isLate && !turn.hasLateResult);
      turn.hasLateResult ||= isLate;
      // A result that found its call has no event of its own in this turn.
      if (event && event.kind !== 'call' && turn.event?.kind !== 'user') turn.event = event;
    }
  }
}
