// A request states its output in total, but its input only for its last round, unless it has totals by model.
import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import { addUsage, usageOf } from '../../model/usage';
import { tokens, validate } from '../shared/validate';
import { nodeOf, type Stored } from './stored';

const LAST_ROUND_NOTE = "Some counts are those of a request's last round only; its earlier rounds are not recorded.";

function countIn(builder: Builder, ...places: Stored[]): number | null {
  const stored = places.find(({ exists }) => exists);
  return (stored && validate(builder, nodeOf(stored), tokens, 'token count')) ?? null;
}

/** `only` is the request's round, if it made no other. */
function readModelTotals(builder: Builder, totals: Stored[], only: Round | undefined): void {
  const { trace } = builder;
  const usage = usageOf();
  for (const total of totals) {
    const [inputTokens, cacheReadTokens, outputTokens] = ['inputTokens', 'cachedTokens', 'outputTokens'].map((key) =>
      countIn(builder, total.at(key)),
    );
    addUsage(usage, usageOf({ inputTokens, cacheReadTokens, outputTokens }));
    const model = total.at('model').string;
    if (model) trace.models.add(model);
  }
  if (only) builder.setUsage(only, usage);
  else builder.addUsage(usage);
  trace.traits.cacheAccounting = 'included';
  trace.usageNotes.add('Requests count with their totals by model.');
}

export function readUsage(builder: Builder, request: Stored, rounds: readonly Round[], summaries: Stored[]): void {
  const { trace } = builder;
  const last = rounds.at(-1);
  const only = rounds.length === 1 && last?.calls.length === 0 ? last : undefined;
  const totals = request.at('modelTotals').items();
  if (totals.length > 0) {
    readModelTotals(builder, totals, only);
    return;
  }

  const [usage, metadata] = [request.at('result', 'usage'), request.at('result', 'metadata')];
  const total = countIn(builder, request.at('completionTokens'));
  const lastOutput =
    total === null ? countIn(builder, usage.at('completionTokens'), metadata.at('outputTokens')) : null;
  const lastInput = countIn(builder, request.at('promptTokens'), usage.at('promptTokens'), metadata.at('promptTokens'));
  const ofLast = { inputTokens: lastInput, outputTokens: only ? (total ?? lastOutput) : lastOutput };
  if (!last) builder.addUsage(ofLast);
  else if ((ofLast.inputTokens ?? ofLast.outputTokens) !== null) builder.setUsage(last, ofLast);
  if (!only) builder.addUsage({ outputTokens: total });
  builder.cover({ outputTokens: total }, rounds);
  for (const summary of summaries) {
    const [inputTokens, outputTokens] = ['prompt_tokens', 'completion_tokens'].map((key) =>
      countIn(builder, summary.at('usage', key)),
    );
    builder.addUsage({ inputTokens, outputTokens });
  }

  if (total !== null) trace.usageNotes.add('Output is the sum of the totals that the requests state.');
  if (only || (lastInput ?? lastOutput) === null) return;
  trace.inputIsLowerBound ||= lastInput !== null;
  trace.usageIsLowerBound ||= lastOutput !== null;
  trace.usageNotes.add(LAST_ROUND_NOTE);
}
