import type { Usage } from './values';

/** What has a price of its own, beyond the counts of `Usage`. */
export interface Surcharges {
  /** The part of the cache writes that is kept for an hour. */
  hourCacheWriteTokens: number;
  /** Searches that the provider ran. */
  webSearches: number;
}

export interface Billed extends Surcharges {
  usage: Usage;
}

export type UsageInput = { [Field in keyof (Usage & Surcharges)]?: number | null | undefined };

/** No run has a figure past exact arithmetic, and sums of such would overflow, so it counts as not recorded. */
export function plausible(figure: number | null | undefined): number | null {
  return typeof figure === 'number' && Math.abs(figure) <= Number.MAX_SAFE_INTEGER ? figure : null;
}

export function usageOf(input: UsageInput = {}): Usage {
  return {
    inputTokens: plausible(input.inputTokens),
    outputTokens: plausible(input.outputTokens),
    cacheReadTokens: plausible(input.cacheReadTokens),
    cacheWriteTokens: plausible(input.cacheWriteTokens),
    costUsd: plausible(input.costUsd),
  };
}

/** Unknown plus unknown stays unknown. */
export function addKnown(a: number | null, b: number | null): number | null {
  return b === null ? a : (a ?? 0) + b;
}

/** The sum of the figures that are known, if any is. */
export function sumKnown(figures: readonly (number | null | undefined)[]): number | null {
  return figures.reduce<number | null>((sum, figure) => addKnown(sum, figure ?? null), null);
}

export function addUsage(total: Usage, part: Usage | null): void {
  if (part) addTimes(total, part, 1);
}

export function subtractUsage(total: Usage, part: Usage | null): void {
  if (part) addTimes(total, part, -1);
}

/** It runs for every response, and a loop over the fields' names is several times slower. */
function addTimes(total: Usage, part: Usage, factor: number): void {
  const sum = (known: number | null, added: number | null): number | null =>
    added === null ? known : (known ?? 0) + added * factor;
  total.inputTokens = sum(total.inputTokens, part.inputTokens);
  total.outputTokens = sum(total.outputTokens, part.outputTokens);
  total.cacheReadTokens = sum(total.cacheReadTokens, part.cacheReadTokens);
  total.cacheWriteTokens = sum(total.cacheWriteTokens, part.cacheWriteTokens);
  total.costUsd = sum(total.costUsd, part.costUsd);
}

/** Each known field of `later` replaces the one in `earlier`. Spelled out for speed, as above. */
export function overlayUsage(earlier: Usage | null, later: UsageInput): Usage {
  return {
    inputTokens: plausible(later.inputTokens) ?? plausible(earlier?.inputTokens),
    outputTokens: plausible(later.outputTokens) ?? plausible(earlier?.outputTokens),
    cacheReadTokens: plausible(later.cacheReadTokens) ?? plausible(earlier?.cacheReadTokens),
    cacheWriteTokens: plausible(later.cacheWriteTokens) ?? plausible(earlier?.cacheWriteTokens),
    costUsd: plausible(later.costUsd) ?? plausible(earlier?.costUsd),
  };
}

export function sumOf(parts: readonly (Usage | undefined)[]): Usage {
  const sum = usageOf();
  for (const part of parts) addUsage(sum, part ?? null);
  return sum;
}

export function billedAs(usage: Usage, surcharges?: Partial<Surcharges>): Billed {
  return { usage, hourCacheWriteTokens: 0, webSearches: 0, ...surcharges };
}

/** A `factor` of −1 takes `part` back. */
export function addToModel(totals: Map<string, Billed>, model: string, part: Billed, factor = 1): void {
  const total = totals.get(model) ?? billedAs(usageOf());
  addTimes(total.usage, part.usage, factor);
  total.hourCacheWriteTokens += part.hourCacheWriteTokens * factor;
  total.webSearches += part.webSearches * factor;
  totals.set(model, total);
}
