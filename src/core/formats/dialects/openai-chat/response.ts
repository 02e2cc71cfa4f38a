import { quote } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { Round, TraceEvent } from '../../../model/events';
import type { JsonDocument } from '../../../source/document';
import { isObject, type Node, type Ref } from '../../../source/node';
import { chatStopReasonOf, failResponse, readOpenAiUsage, stopResponse } from '../openai-common';
import { StreamOrder } from '../openai-stream-order';
import { Choice } from './choice';

interface ChoiceState {
  choice: Choice;
  finishReason: string | null;
  /** It goes on after finish reasons, so only the end of the stream ends it. */
  runsOn: boolean;
  /** The events about which its finish reason had something noted. */
  ended: TraceEvent[];
}

function isCut(finishReason: string | null): boolean {
  const reason = chatStopReasonOf(finishReason);
  return reason === 'token-limit' || reason === 'context-limit';
}

/** One response: a stream's chunks, or a whole body, which is read as a single chunk. */
export class ChatResponse {
  readonly round: Round;
  readonly order: StreamOrder;
  private readonly choices = new Map<number, ChoiceState>();
  private openChoices = 0;

  constructor(
    private readonly builder: Builder,
    origin: Ref,
    private readonly source: 'stream' | 'response',
  ) {
    this.order = new StreamOrder(builder);
    this.round = builder.round(origin, { streamed: source === 'stream', noun: 'Response' });
    builder.turn.movedOn(this.round);
    builder.turn.stated('unknown');
  }

  get isOpen(): boolean {
    return this.round.status === 'open';
  }

  get hasFailed(): boolean {
    return this.round.status === 'failed';
  }

  hasChoice(choice: Node): boolean {
    return this.choices.has(choice.at('index').number ?? 0);
  }

  read(chunk: JsonDocument): void {
    const { builder, round } = this;
    if (round.model === null) builder.setModel(round, chunk.get('model').string);
    const error = chunk.get('error');
    const choices = [...chunk.items('choices')];
    const added = choices.map((choice, position) => this.readChoice(choice, position, error));
    // Groq and Moonshot may give it only in a place of their own.
    const usage = [chunk.get('usage'), chunk.get('x_groq').at('usage'), choices[0]?.at('usage')].find(
      (node) => node?.exists,
    );
    if (usage) readOpenAiUsage(builder, round, usage);
    if (error.value) this.fail(error);
    else if (this.source === 'response') this.close();
    if (!added.includes(true) && chunk.ref.start !== round.ref.start) round.alsoAt(chunk.ref);
  }

  /** The stream says that it is over, with or without finish reasons. */
  close(): void {
    if (this.hasFailed || this.round.status === 'interrupted') return;
    for (const { choice, finishReason, runsOn } of this.choices.values())
      if (finishReason === null || runsOn) choice.end(this.order.isIntact && !isCut(finishReason));
    this.builder.saw.failures.add(null);
    this.builder.turn.responseEnded(this.round, 'finished');
    this.builder.turn.ended('completed');
  }

  cutOff(nextId: Node): void {
    for (const { choice } of this.choices.values()) choice.end(false);
    this.order.cutOff(this.round, nextId, `Response ${quote(nextId.string ?? '')}`);
  }

  private readChoice(node: Node, position: number, chunkError: Node): boolean {
    const state = this.stateOf(node.at('index').number ?? position);
    const reason = node.at('finish_reason');
    const delta = node.at(this.source === 'stream' ? 'delta' : 'message');
    const added = delta.exists && state.choice.read(delta);
    if (added && state.finishReason !== null) this.readOn(state, delta, reason);
    if (isObject(node.at('error').value)) this.fail(node.at('error'));
    else if (chatStopReasonOf(reason.string) === 'failed' && !chunkError.value) this.fail(reason);
    else if (reason.string && !chunkError.value && !this.hasFailed) this.finish(state, reason);
    return added;
  }

  private stateOf(index: number): ChoiceState {
    const { builder, choices, round } = this;
    const known = choices.get(index);
    if (known) return known;
    const state = { choice: new Choice(builder, this.source), finishReason: null, runsOn: false, ended: [] };
    if (choices.size === 1) for (const [first, { choice }] of choices) choice.label(`choice ${first}`);
    if (choices.size > 0) state.choice.label(`choice ${index}`);
    choices.set(index, state);
    this.openChoices++;
    if (round.status === 'completed' && this.source === 'stream') builder.turn.responseGoesOn(round);
    return state;
  }

  /** Some providers put a finish reason on every chunk. Without one, more content after the end is a fault. */
  private readOn(state: ChoiceState, delta: Node, reason: Node): void {
    if (!isCut(state.finishReason)) this.takeBackEnd(state);
    state.runsOn = true;
    const message = `This delta comes after its choice finished with ${quote(state.finishReason ?? '')}; a client that stops there never sees it.`;
    if (!reason.string) this.order.fault(delta, message);
  }

  private finish(state: ChoiceState, token: Node): void {
    const { builder, round } = this;
    const word = token.string ?? '';
    if (word === state.finishReason) return;
    if (isCut(word)) this.takeBackEnd(state);
    if (state.finishReason === null) {
      state.choice.end(this.order.isIntact && chatStopReasonOf(word) === 'finished');
      state.ended = state.choice.events.filter(({ kind }) => kind === 'call');
      this.openChoices--;
    }
    state.finishReason = word;
    const marker = stopResponse(builder, round, token);
    if (marker) state.ended.push(marker);
    if (round.status === 'interrupted') return;
    if (this.openChoices === 0) builder.turn.ended('completed');
    else if (this.source === 'stream') builder.turn.responseGoesOn(round);
  }

  /** A finish reason was not the end of its choice after all. */
  private takeBackEnd(state: ChoiceState): void {
    for (const event of state.ended.splice(0).reverse()) this.builder.saw.takeBackEnd(event);
  }

  private fail(error: Node): void {
    if (this.hasFailed) return;
    for (const state of this.choices.values()) {
      this.takeBackEnd(state);
      state.choice.end(false);
    }
    failResponse(this.builder, this.round, error);
  }
}
