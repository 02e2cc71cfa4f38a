import type { Usage } from './values';

export type UsageInput = { [Field in keyof Usage]?: number | null | undefined };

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
