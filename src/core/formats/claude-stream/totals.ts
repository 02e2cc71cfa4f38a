import * as z from 'zod';
import type { Builder } from '../../model/builder';
import { addUsage, usageOf } from '../../model/usage';
import { type Usage, USAGE_FIELDS } from '../../model/values';
import { isObject, type Node } from '../../source/node';
import { readUsage } from '../dialects/anthropic/blocks';
import { amountOf, tokens, validate } from '../shared/validate';

const MODEL_FIELDS = ['inputTokens', 'outputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens', 'costUSD'];
const modelSchema = z.object(Object.fromEntries(MODEL_FIELDS.map((field) => [field, tokens])));
const resultSchema = z.object({
  total_cost_usd: tokens,
  duration_ms: tokens,
  modelUsage: z.record(z.string(), modelSchema).nullish(),
});

const STATED = "Totals are those of the run's result, which include sub-agents; the cost is the client's estimate.";
const COUNTED = 'The run has no result yet, so the totals are a lower bound.';
const PARTIAL = "A round's own output count was printed before its response ended, and is a lower bound.";

function usageOfModel(node: Node): Usage {
  const [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd] = MODEL_FIELDS.map((field) =>
    amountOf(node.at(field)),
  );
  return usageOf({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd });
}

/** The totals of the runs in one file. Only `result` records have them: messages carry counts from before they ended. */
export class Totals {
  private readonly earlierRuns = usageOf();
  private latest: { sessionId: string | undefined; usage: Usage } | null = null;

  constructor(private readonly builder: Builder) {}

  /** The model has answered since the last result. */
  markOpen(): void {
    const { trace } = this.builder;
    trace.usageIsLowerBound = true;
    trace.usageNotes.add(PARTIAL).add(COUNTED);
  }

  read(record: Node): void {
    const { builder } = this;
    const { trace } = builder;
    const isValid = validate(builder, record, resultSchema, 'result') !== undefined;
    const duration = record.at('duration_ms');
    const ms = amountOf(duration);
    if (ms !== null) trace.recordedDuration = { ms: (trace.recordedDuration?.ms ?? 0) + ms, ref: duration.ref() };

    const byModel = record.at('modelUsage');
    const models = isObject(byModel.value) ? Object.keys(byModel.value) : [];
    const usage = usageOf(models.length > 0 ? {} : readUsage(builder, record.at('usage')));
    for (const model of models) {
      trace.models.add(model);
      addUsage(usage, usageOfModel(byModel.at(model)));
    }
    const cost = record.at('total_cost_usd');
    if (isValid && usage.costUsd !== null)
      builder.claimTotal(cost, { what: 'cost', sum: usage.costUsd, mayExceed: true });
    usage.costUsd = amountOf(cost) ?? usage.costUsd;
    this.add(record.at('session_id').string, usage);
    trace.usageIsLowerBound = false;
    trace.usageNotes.delete(COUNTED);
    trace.usageNotes.add(STATED);
  }

  /** One process reports running totals, so a count that falls means that another has started. */
  private add(sessionId: string | undefined, usage: Usage): void {
    const { latest } = this;
    const hasFallen = USAGE_FIELDS.some((field) => (usage[field] ?? 0) < (latest?.usage[field] ?? 0));
    if (latest && (hasFallen || latest.sessionId !== sessionId)) addUsage(this.earlierRuns, latest.usage);
    this.latest = { sessionId, usage };
    const total = usageOf(this.earlierRuns);
    addUsage(total, usage);
    this.builder.recordTotals(total, true);
  }
}
