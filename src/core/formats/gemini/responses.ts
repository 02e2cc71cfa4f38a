import * as z from 'zod';
import type { Builder } from '../../model/builder';
import type { Entry, Round } from '../../model/events';
import { addKnown } from '../../model/usage';
import type { StopReason } from '../../model/values';
import { Node, type Ref } from '../../source/node';
import { markModelChange } from '../shared/model-change';
import { fit, goodAmounts, tokens, validate } from '../shared/validate';
import type { Calls } from './calls';
import { stopIn } from './outcomes';
import { AS, openingText } from './parts';

/** The rows of one `gemini` message, which a later line may add to. */
export interface Response {
  readonly round: Round;
  reasoning: Entry | null;
  text: Entry | null;
  /** How many calls the message had when it was last written. */
  callCount: number;
  hasTokens: boolean;
}

const tokensSchema = z.object({
  input: tokens,
  output: tokens,
  cached: tokens,
  thoughts: tokens,
  tool: tokens,
  total: tokens,
});
const METHOD = 'Each response counts once, also if it was later rewound or compacted. Output includes thoughts.';

export class Responses {
  /** The notice of how a response stopped, which is written while that response is still streaming. */
  private earlyStop: { reason: StopReason; notice: Ref } | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly calls: Calls,
  ) {}

  start(message: Node): Response {
    const { builder } = this;
    const { clock } = builder;
    const previous = builder.current?.model;
    const model = message.at('model').string ?? previous;
    markModelChange(builder, message, previous, model);
    const round = builder.round(message, { model });
    builder.turn.movedOn(round);
    builder.saw.failures.add(null);
    // A message is stamped when it is complete.
    if (clock.now !== null && clock.lastWorkAt !== null) {
      clock.time(round, { at: clock.lastWorkAt, durationMs: clock.now - clock.lastWorkAt, basis: 'elapsed' });
    }
    const response: Response = { round, reasoning: null, text: null, callCount: 0, hasTokens: false };
    this.fill(response, message);
    if (this.earlyStop)
      builder.turn.responseEnded(round, this.earlyStop.reason, Node.from(this.earlyStop.notice).at('content'));
    this.earlyStop = null;
    return response;
  }

  /** Takes each message that is not the model's. `latest` is the response just before it, if there is one. */
  follow(message: Node, latest: Response | undefined): void {
    const reason = message.at('type').value === 'info' ? stopIn(openingText(message.at('content').value)) : null;
    if (reason && latest) this.builder.turn.responseEnded(latest.round, reason, message.at('content'));
    else if (reason) this.earlyStop = { reason, notice: message.ref() };
    else if (message.at('type').value === 'user') this.earlyStop = null;
  }

  update(response: Response, message: Node): void {
    response.round.alsoAt(message.ref());
    this.fill(response, message);
  }

  private fill(response: Response, message: Node): void {
    const { builder } = this;
    const thoughts = message.at('thoughts').via(AS.thoughtParts);
    if (thoughts.at(0).exists) {
      response.reasoning ??= builder.reasoning(message.at('thoughts'), null);
      builder.replace(response.reasoning, thoughts);
    }
    const spoken = message.at('content').via(AS.spokenParts);
    if (spoken.at(0).exists) {
      if (response.text) builder.replace(response.text, spoken);
      else response.text = builder.text(message.at('content'), spoken);
    }
    if (message.at('tokens').exists) this.count(response, message.at('tokens'));

    const entries = message.at('toolCalls').items();
    this.calls.read(entries, response.round, response.callCount);
    response.callCount = Math.max(response.callCount, entries.length);
  }

  private count(response: Response, node: Node): void {
    const { builder } = this;
    const isRepeat = response.hasTokens;
    response.hasTokens = true;
    const valid = isRepeat ? fit(node, tokensSchema, 'tokens').data : validate(builder, node, tokensSchema, 'tokens');
    builder.trace.usageIsLowerBound ||= !valid;
    const counts = valid ?? goodAmounts(node);
    const inputTokens = addKnown(counts.input ?? null, counts.tool ?? null);
    const outputTokens = addKnown(counts.output ?? null, counts.thoughts ?? null);
    builder.setUsage(response.round, { inputTokens, outputTokens, cacheReadTokens: counts.cached });
    builder.trace.usageNotes.add(METHOD);
    // A total that the API left out is written as 0.
    if (valid && !isRepeat && counts.total && inputTokens !== null && outputTokens !== null) {
      builder.claimTotal(node.at('total'), { what: 'tokens', sum: inputTokens + outputTokens, mayExceed: false });
    }
  }
}
