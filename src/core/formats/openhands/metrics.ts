import { sumKnown, type UsageInput } from '../../model/usage';
import type { Node } from '../../source/node';

/** The running totals of one model or of several. A cost of zero means that the price is unknown. */
export function totalOf(metrics: readonly Node[]): UsageInput {
  const sum = (key: string): number | null =>
    sumKnown(metrics.map((each) => each.at('accumulated_token_usage', key).number));
  return {
    inputTokens: sum('prompt_tokens'),
    outputTokens: sum('completion_tokens'),
    cacheReadTokens: sum('cache_read_tokens'),
    cacheWriteTokens: sum('cache_write_tokens'),
    costUsd: sumKnown(metrics.map((each) => each.at('accumulated_cost').number)) || null,
  };
}
