import { quote } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { alsoAt, type Round } from '../../../model/events';
import type { Fault } from '../../../model/facts';
import type { JsonDocument } from '../../../source/document';
import { isObject, type Node, type Ref } from '../../../source/node';
import { readOpenAiUsage, reportProviderError, reportTokenLimit } from '../openai-outcome';
import { Choice } from './choice';

const TOKEN_LIMITS = new Set(['length', 'model_length', 'max_tokens']);

interface ChoiceState {
  choice: Choice;
  finishReason: string | null;
  /** It goes on after finish reasons, so only the end of the stream ends it. */
  runsOn: boolean;
  /** What its end was found to mean, to be taken back if that was not the end. */
  verdicts: Fault[];
}

/** One response: a stream's chunks, or a whole body, which is read as a single chunk. */
export class ChatResponse {
  readonly round: Round;
  private readonly choices = new Map<number, ChoiceState>();
  private openChoices = 0;
  private hasFailed = false;
  /** Frames were lost or out of place, which explains whatever else is wrong. */
  private isDisordered = false;
  private readonly damageBefore: number;

  constructor(
    private readonly builder: Builder,
    origin: Ref,
    private readonly source: 'stream' | 'response',
  ) {
    this.damageBefore = builder.trace.damage.length;
    this.round = builder.round(origin, { streamed: source === 'stream', noun: 'Response' });
    builder.pairing.moveOn(this.round);
    builder.thread.status = 'unknown';
  }

  get isOpen(): boolean {
    return this.round.status === 'open';
  }

  hasChoice(choice: Node): boolean {
    return this.choices.has(choice.at('index').number ?? 0);
  }

  noteLoss(): void {
    this.isDisordered = true;
  }

  read(chunk: JsonDocument): void {
    const { builder, round } = this;
    if (round.model === null) builder.setModel(round, chunk.get('model').string);
    const error = chunk.get('error');
    const choices = [...chunk.items('choices')];
    const added = choices.map((choice, position) => this.readChoice(choice, position, error));
    const usage = chunk.get('usage');
    readOpenAiUsage(builder, round, usage.exists ? usage : chunk.get('x_groq').at('usage'));
    if (error.value) this.fail(error);
    else if (this.source === 'response') this.close();
    if (!added.includes(true) && chunk.ref.start !== round.ref.start) alsoAt(round, chunk.ref);
  }

  /** The stream says that it is over, with or without finish reasons. */
  close(): void {
    if (this.hasFailed) return;
    for (const state of this.choices.values()) {
      if (state.finishReason === null || state.runsOn)
        state.choice.end(this.isIntact && !TOKEN_LIMITS.has(state.finishReason ?? ''));
    }
    this.complete();
  }

  /** Another response begins before this one has ended. */
  cutOff(id: Node): void {
    for (const { choice } of this.choices.values()) choice.end(false);
    this.builder.endRound(this.round, 'cut-off');
    if (!this.isIntact) return;
    const message = `Response ${quote(id.string ?? '')} starts before the one above has ended, so that one is cut off.`;
    this.builder.fault('stream-order', id, message, {
      related: [{ ref: this.round.ref, message: 'The unfinished response', event: this.round }],
    });
  }

  private get isIntact(): boolean {
    return !this.isDisordered && this.builder.trace.damage.length === this.damageBefore;
  }

  private readChoice(node: Node, position: number, chunkError: Node): boolean {
    const state = this.stateOf(node.at('index').number ?? position);
    const reason = node.at('finish_reason');
    const delta = node.at(this.source === 'stream' ? 'delta' : 'message');
    const added = delta.exists && state.choice.read(delta);
    if (added && state.finishReason !== null) this.readOn(state, delta, reason);
    if (isObject(node.at('error').value)) this.fail(node.at('error'));
    else if (reason.value === 'error' && !chunkError.value) this.fail(reason);
    else if (reason.string && !chunkError.value && !this.hasFailed) this.finish(state, reason);
    return added;
  }

  private stateOf(index: number): ChoiceState {
    const { builder, choices, round } = this;
    const known = choices.get(index);
    if (known) return known;
    const state = { choice: new Choice(builder, this.source), finishReason: null, runsOn: false, verdicts: [] };
    if (choices.size === 1) for (const [first, { choice }] of choices) choice.label(`choice ${first}`);
    if (choices.size > 0) state.choice.label(`choice ${index}`);
    choices.set(index, state);
    this.openChoices++;
    if (round.status === 'completed' && this.source === 'stream') {
      round.status = 'open';
      builder.trace.facts.openStreams.add(round);
      builder.thread.status = 'unknown';
    }
    return state;
  }

  /** Some providers put a finish reason on every chunk. Without one, more content after the end is a fault. */
  private readOn(state: ChoiceState, delta: Node, reason: Node): void {
    if (!TOKEN_LIMITS.has(state.finishReason ?? '')) this.withdraw(state);
    state.runsOn = true;
    if (reason.string || !this.isIntact) return;
    this.isDisordered = true;
    const message = `This delta comes after its choice finished with ${quote(state.finishReason ?? '')}; a client that stops there never sees it.`;
    this.builder.fault('stream-order', delta, message);
  }

  private finish(state: ChoiceState, reason: Node): void {
    const { builder } = this;
    const text = reason.string ?? '';
    if (text === state.finishReason) return;
    const { faults } = builder.trace.facts;
    const isFirst = state.finishReason === null;
    const isCut = TOKEN_LIMITS.has(text);
    const isFiltered = text === 'content_filter';
    if (isCut) this.withdraw(state);
    const before = faults.length;
    state.finishReason = text;
    if (isFirst) state.choice.end(this.isIntact && !isCut && !isFiltered);
    if (isCut) reportTokenLimit(builder, reason);
    if (isFiltered) builder.marker(reason, 'refusal', 'Stopped by the content filter');
    state.verdicts = state.verdicts.concat(faults.slice(before));
    if (isFirst && --this.openChoices === 0) this.complete();
  }

  private withdraw(state: ChoiceState): void {
    const { faults } = this.builder.trace.facts;
    for (const verdict of state.verdicts.splice(0).reverse()) faults.splice(faults.lastIndexOf(verdict), 1);
  }

  private complete(): void {
    this.builder.endRound(this.round, 'completed');
    this.builder.thread.status = 'completed';
  }

  private fail(error: Node): void {
    if (this.hasFailed) return;
    this.hasFailed = true;
    for (const state of this.choices.values()) {
      this.withdraw(state);
      state.choice.end(false);
    }
    reportProviderError(this.builder, error);
    this.builder.endRound(this.round, 'failed');
    this.builder.thread.status = 'failed';
  }
}
