// What the smaller dialects share: turns of parts, texts in fragments, and calls that may have no id.
import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Call, Entry, Round, TraceEvent } from '../../model/events';
import { type Origin, refOf, type ResultInput } from '../../model/inputs';
import type { MarkerType, StopReason } from '../../model/values';
import { isLoss } from '../../source/damage';
import type { JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';
import { stopReasonOf } from '../shared/stop-reason';
import { validateOrShow } from '../shared/validate';
import { readNewMessages } from './new-messages';

const callSchema = z.object({ name: z.string() });
const idSchema = z.string();
const FAILED_STOP = /malformed|unexpected_tool_call|too_many_tool_calls/i;
/** How far back a result without an id looks for its call. */
const MAX_WAITING = 200;

const STOP_MARKERS: Partial<Record<StopReason, [MarkerType, label: string]>> = {
  'token-limit': ['interruption', 'Stopped at the output token limit'],
  'context-limit': ['interruption', 'Stopped at the end of the context window'],
  refusal: ['refusal', 'Stopped by a filter'],
  failed: ['error', 'The response is unusable'],
};

/** One conversation with a provider. A dialect tells it each part in order, from a history, a response or a stream. */
export class Dialogue {
  /** The model that the requests name. */
  model: string | undefined;
  /** Responses on their own hold no results. */
  private expectsResults = false;
  private modelTurn: Round | null = null;
  /** What the other side has sent since the model's turn. Its results may still follow its words. */
  private userTurn: TraceEvent | null = null;
  /** By label: the text that the next fragment may carry on. */
  private readonly prose = new Map<string, Entry>();
  private damageSeen = 0;

  /** `isStrict` if the provider refuses a result that doesn't follow its call at once. */
  constructor(
    readonly builder: Builder,
    private readonly isStrict = true,
  ) {
    builder.pairBy({ allowsOrphans: true });
  }

  /** The response whose stream has not ended. */
  get streaming(): Round | null {
    return this.builder.current?.status === 'open' ? this.builder.current : null;
  }

  /** Reads the messages that a request adds to the ones shown. */
  *request(
    messages: Iterable<Node>,
    repeated: number,
    system: Node | null,
    read: (message: Node) => void,
  ): Iterable<void> {
    if (this.model) this.builder.trace.models.add(this.model);
    if (system?.exists && repeated === 0) this.builder.marker(system, 'system', 'System prompt', system);
    yield* readNewMessages(messages, repeated, read);
    this.endUserTurn();
  }

  /** A message of a history begins. Neighbours from the model are one round. */
  message(message: Node, isFromModel: boolean): void {
    this.endStream();
    this.expectResults();
    this.builder.turn.stated('unknown');
    this.prose.clear();
    if (!isFromModel) this.modelTurn = null;
    else if (this.modelTurn) this.modelTurn.alsoAt(message.ref());
    else this.modelTurn = this.round(message, this.model, 'Round', false);
  }

  expectResults(): void {
    this.expectsResults = true;
    this.builder.pairBy({ strict: this.isStrict, allowsOrphans: false });
  }

  /** A response as the provider returned it begins. */
  response(origin: Origin | JsonDocument, model: string | undefined, streamed: boolean): Round {
    this.endStream();
    this.modelTurn = null;
    this.builder.turn.stated('unknown');
    const noun = this.expectsResults ? 'Round' : 'Response';
    return this.round('keys' in origin ? origin.ref : origin, model ?? this.model, noun, streamed);
  }

  user(origin: Node, content: Node): void {
    this.userTurn = this.builder.user(origin, content);
  }

  /** Neighbouring fragments of one kind and label are one text. */
  say(kind: 'text' | 'reasoning', origin: Node, piece: Node, label = 'Assistant'): void {
    const { builder, prose } = this;
    if (!piece.string) return;
    let entry = prose.get(label);
    if (entry?.kind !== kind)
      entry = kind === 'text' ? builder.text(origin, null, label) : builder.reasoning(origin, null);
    prose.set(label, entry);
    builder.append(entry, piece);
  }

  /** What is said next starts a new text. */
  endProse(): void {
    this.prose.clear();
  }

  /** `holder` has the tool's name. */
  call(origin: Node, holder: Node, id: Node, input: Node | null, hosted = false): Call | null {
    const { builder } = this;
    this.prose.clear();
    const name = validateOrShow(builder, holder, callSchema, 'tool call')?.name;
    if (name === undefined) return null;
    if (id.exists && validateOrShow(builder, id, idSchema, "call's id") === undefined) return null;
    const expectsResult = this.expectsResults && !hosted;
    return builder.call(origin, {
      id: id.exists ? id : null,
      name,
      input,
      expectsResult,
      extra: hosted ? { hosted } : undefined,
    });
  }

  /** Pairs by id where the call and the result have one, and else by name and order. */
  result(origin: Node, id: Node, name: Node, result: ResultInput): void {
    const { builder } = this;
    const fits = (call: Call): boolean =>
      !call.resultRef && !(id.string && call.callId) && (name.string ?? call.name) === call.name;
    const byOrder = builder.findCall(id.string)
      ? undefined
      : (builder.current?.calls.find(fits) ?? builder.trace.calls.slice(-MAX_WAITING).findLast(fits));
    const call = byOrder
      ? builder.finish(byOrder, origin, result)
      : builder.result(origin, id.exists ? id : name, result);
    this.prose.clear();
    if (!call?.extra?.hosted) this.userTurn ??= call;
  }

  /** Ends the latest response. `token` is its stop reason, if it gives one, and `detail` the provider's words for it. */
  stop(token: Node, detail?: Node): void {
    const { builder } = this;
    const round = builder.current;
    if (!round) return;
    const reason = FAILED_STOP.test(token.string ?? '') ? 'failed' : stopReasonOf(token.string);
    const marker = STOP_MARKERS[reason];
    const event = marker && builder.marker(token, ...marker, detail?.exists ? detail : token);
    if (event && reason === 'failed') builder.saw.failure('request', token, event, detail?.string, token.string);
    builder.turn.responseEnded(round, reason, token.exists ? token : undefined, event);
    if (reason !== 'failed') builder.turn.responded(!builder.turn.hasOpenCalls);
  }

  /** The provider sent an error in place of a response, or in the middle of one. */
  fail(origin: Origin, text: Node, code?: string): void {
    const { builder, streaming } = this;
    const event = builder.marker(
      origin,
      'error',
      code ? `Provider error (${oneLine(code, 40)})` : 'Provider error',
      text,
    );
    builder.saw.failure('request', text.exists ? text : origin, event, text.string, code);
    if (streaming) builder.turn.responseEnded(streaming, 'failed');
    builder.turn.ended('failed');
  }

  /** No more of the streamed response will come. */
  endStream(): void {
    const { builder, streaming: round } = this;
    if (!round) return;
    const message = `${round.label} ${round.number} has no last event and no error, so a client can't tell that it is whole.`;
    if (!this.hasLoss) builder.streamFault('stream-incomplete', round.ref, message, { event: round });
    builder.turn.responseEnded(round, 'cut-off');
  }

  /** A record was lost since the latest round began, which is reported there and explains what doesn't fit here. */
  get hasLoss(): boolean {
    return this.builder.trace.damage.slice(this.damageSeen).some(isLoss);
  }

  /** The calls that the other side has left open have no result. */
  endUserTurn(next?: Round): void {
    const passedBy = this.userTurn?.kind === 'user' ? this.userTurn : (next ?? this.userTurn);
    if (passedBy) this.builder.turn.movedOn(passedBy);
    this.userTurn = null;
  }

  private round(origin: Origin, model: string | undefined, noun: string, streamed: boolean): Round {
    const round = this.builder.round(refOf(origin), { model, noun, streamed });
    this.prose.clear();
    this.damageSeen = this.builder.trace.damage.length;
    this.endUserTurn(round);
    return round;
  }
}
