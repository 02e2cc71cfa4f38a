import type { Builder } from '../../model/builder';
import { alsoAt, type Entry, type Round } from '../../model/events';
import { addKnown } from '../../model/usage';
import type { Node } from '../../source/node';
import { markModelChange } from '../shared/model-change';
import { goodAmounts, validate } from '../shared/validate';
import type { Calls } from './calls';
import { spokenParts, thoughtParts } from './parts';
import { tokensSchema } from './schemas';

/** The rows of one `gemini` message, which a later line may add to. */
export interface Response {
  readonly round: Round;
  reasoning: Entry | null;
  text: Entry | null;
  calls: number;
  hasTokens: boolean;
}

const METHOD = 'Each response counts once, also if it was later rewound or compacted. Output includes thoughts.';

export class Responses {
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
    builder.pairing.moveOn(round);
    // A message is stamped when it is complete.
    if (clock.now !== null && clock.lastWorkAt !== null) {
      clock.time(round, { at: clock.lastWorkAt, durationMs: clock.now - clock.lastWorkAt, basis: 'elapsed' });
    }
    const response: Response = { round, reasoning: null, text: null, calls: 0, hasTokens: false };
    this.fill(response, message);
    return response;
  }

  update(response: Response, message: Node): void {
    alsoAt(response.round, message.ref());
    this.fill(response, message);
  }

  private fill(response: Response, message: Node): void {
    const { builder } = this;
    const thoughts = message.at('thoughts').via(thoughtParts);
    if (thoughtParts(message.at('thoughts').value).length > 0) {
      response.reasoning ??= builder.reasoning(message.at('thoughts'), null);
      builder.replace(response.reasoning, thoughts);
    }
    const content = message.at('content');
    if (spokenParts(content.value).length > 0) {
      if (response.text) builder.replace(response.text, content.via(spokenParts));
      else response.text = builder.text(content, content.via(spokenParts));
    }
    if (message.at('tokens').exists) this.count(response, message.at('tokens'));

    const entries = message.at('toolCalls').items();
    this.calls.read(entries, response.round, response.calls);
    response.calls = Math.max(response.calls, entries.length);
  }

  private count(response: Response, node: Node): void {
    const { builder } = this;
    const isRepeat = response.hasTokens;
    response.hasTokens = true;
    const valid = isRepeat ? tokensSchema.safeParse(node.value).data : validate(builder, node, tokensSchema, 'tokens');
    builder.trace.usageIsLowerBound ||= !valid;
    const tokens = valid ?? goodAmounts(node);
    const inputTokens = addKnown(tokens.input ?? null, tokens.tool ?? null);
    const outputTokens = addKnown(tokens.output ?? null, tokens.thoughts ?? null);
    builder.setUsage(response.round, { inputTokens, outputTokens, cacheReadTokens: tokens.cached });
    builder.trace.usageNotes.add(METHOD);
    // A total that the API left out is written as 0.
    if (valid && !isRepeat && tokens.total && inputTokens !== null && outputTokens !== null) {
      builder.claimTotal(node.at('total'), { what: 'tokens', sum: inputTokens + outputTokens, mayExceed: false });
    }
  }
}
