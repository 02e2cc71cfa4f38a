import type { Builder } from '../../model/builder';
import { rolledUpTally } from '../../model/tally';
import type { UsageInput } from '../../model/usage';
import type { Usage } from '../../model/values';
import type { Node } from '../../source/node';

const TOTALS = [
  { key: 'total_prompt_tokens', field: 'inputTokens', what: 'input tokens' },
  { key: 'total_completion_tokens', field: 'outputTokens', what: 'output tokens' },
  { key: 'total_cached_tokens', field: 'cacheReadTokens', what: 'cached tokens' },
  { key: 'total_cost_usd', field: 'costUsd', what: 'cost' },
] as const;

/** Producers round a cost, commonly to cents at worst. */
const COST_ROUNDING_USD = 0.005;

/** `final_metrics` may cover work that is not in the steps, such as a summary, so only a smaller total is a fault. */
export function checkTotals(builder: Builder, metrics: Node, sums: Usage): void {
  for (const { key, field, what } of TOTALS) {
    const total = metrics.at(key);
    const sum = sums[field];
    if (sum === null || total.number === undefined) continue;
    const isRounded = field === 'costUsd' && Math.abs(sum - total.number) <= COST_ROUNDING_USD;
    builder.claimTotal(total, { what, sum: isRounded ? total.number : sum, mayExceed: true });
    if (total.number > sum && !isRounded) {
      builder.trace.usageNotes.add(
        '"final_metrics" states more than the steps add up to; it may cover sub-agents or earlier files.',
      );
    }
  }
}

/** What no step records, but the trajectory's totals do. */
export function addUnitemised(builder: Builder, metrics: Node): void {
  const { usage } = rolledUpTally(builder.thread);
  const missing: UsageInput = {};
  for (const { key, field } of TOTALS) {
    const total = metrics.at(key).number;
    if (usage[field] !== null || total === undefined) continue;
    missing[field] = total;
    builder.trace.usageNotes.add('What no step records is taken from "final_metrics".');
  }
  builder.addUsage(missing);
  builder.cover(missing);
}
