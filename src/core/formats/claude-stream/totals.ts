import type { Builder } from '../../model/builder';
import { addUsage, usageOf } from '../../model/usage';
import { type Usage, USAGE_FIELDS } from '../../model/values';
import type { Node } from '../../source/node';
import { readUsage } from '../shared/anthropic-blocks';
import { validate } from '../shared/validate';
import { resultSchema } from './schemas';

const STATED = "Totals are those of the run's result, which include sub-agents; the cost is the client's estimate.";
const COUNTED = 'The run has no result yet, so the totals are a lower bound.';
const PARTIAL = "A round's own output count was printed before its response ended, and is a lower bound.";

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
    const result = validate(builder, record, resultSchema, 'result');
    if (!result) return;
    if (typeof result.duration_ms === 'number') {
      const ms = (trace.recordedDuration?.ms ?? 0) + result.duration_ms;
      trace.recordedDuration = { ms, ref: record.at('duration_ms').ref() };
    }

    const models = Object.entries(result.modelUsage ?? {});
    const usage = usageOf(models.length > 0 ? {} : readUsage(builder, record.at('usage')));
    for (const [model, part] of models) {
      trace.models.add(model);
      const { cacheReadInputTokens: cacheReadTokens, cacheCreationInputTokens: cacheWriteTokens, costUSD } = part;
      addUsage(usage, usageOf({ ...part, cacheReadTokens, cacheWriteTokens, costUsd: costUSD }));
    }
    if (models.length > 0 && usage.costUsd !== null) {
      builder.claimTotal(record.at('total_cost_usd'), { what: 'cost', sum: usage.costUsd, mayExceed: true });
    }
    usage.costUsd = result.total_cost_usd ?? usage.costUsd;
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
