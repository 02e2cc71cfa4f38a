// Token counts in ATIF's terms, such that the steps add up to the totals that the inspector shows.
import { promptTokens } from '../../analysis/usage/context';
import type { Trace } from '../../model/trace';
import { addUsage, usageOf } from '../../model/usage';
import { type Usage, USAGE_FIELDS } from '../../model/values';

/** Sums of decimal costs carry floating-point noise. */
const TOLERANCE = 1e-9;

function known(fields: Record<string, unknown>): Record<string, unknown> | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function metricsOf(usage: Usage, recorded?: Record<string, unknown>): object | undefined {
  return known({
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    cached_tokens: usage.cacheReadTokens,
    cost_usd: usage.costUsd,
    extra: known({ cache_creation_input_tokens: usage.cacheWriteTokens, recorded }),
  });
}

export class Ledger {
  private readonly total: Usage;
  private readonly rest = usageOf();
  /** Where the rounds add up to more than the log's own total, their figures are set aside in `extra`. */
  private readonly overstated: (keyof Usage)[] = [];

  constructor(
    private readonly trace: Trace,
    total: Usage,
  ) {
    this.total = this.converted(total);
    const sum = usageOf();
    for (const { usage } of trace.rounds) addUsage(sum, usage && this.converted(usage));
    for (const field of USAGE_FIELDS) {
      const [stated, summed] = [this.total[field], sum[field]];
      if (stated === null || (summed !== null && Math.abs(stated - summed) <= TOLERANCE)) continue;
      const isOverstated = summed !== null && summed > stated;
      if (isOverstated) this.overstated.push(field);
      this.rest[field] = isOverstated ? stated : Number((stated - (summed ?? 0)).toFixed(12));
    }
  }

  /** What the log charges to no round. */
  get unassigned(): object | undefined {
    return metricsOf(this.rest);
  }

  metrics(usage: Usage | null): object | undefined {
    if (!usage) return undefined;
    const counted = this.converted(usage);
    const recorded = known(Object.fromEntries(this.overstated.map((field) => [field, counted[field]])));
    for (const field of this.overstated) counted[field] = null;
    return metricsOf(counted, recorded);
  }

  finalMetrics(steps: number): object | undefined {
    const { total } = this;
    return known({
      total_prompt_tokens: total.inputTokens,
      total_completion_tokens: total.outputTokens,
      total_cached_tokens: total.cacheReadTokens,
      total_cost_usd: total.costUsd,
      total_steps: steps,
      extra: known({ total_cache_creation_input_tokens: total.cacheWriteTokens }),
    });
  }

  /** ATIF's prompt tokens include the cached ones. */
  private converted(usage: Usage): Usage {
    return { ...usage, inputTokens: promptTokens(usage, this.trace.traits.cacheAccounting) ?? usage.inputTokens };
  }
}
