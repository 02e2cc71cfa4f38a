// The context's profile in words, for the terminal and for the page, which imports this too.
import type { PartKind } from '../../analysis/context/pieces';
import { dotted } from '../../display/text';
import { costFigure, formatCount, formatShare, plural } from '../../display/units';
import type { Part, Peak, Profile } from './types';

export const PART_WORDS: Record<PartKind, string> = {
  start: 'Starting context',
  prompt: 'Prompts',
  reasoning: 'Reasoning',
  answer: 'Answers',
  arguments: 'Tool arguments',
  result: 'Tool results',
  other: 'Other',
};

/** "Bash results". */
export function partName({ kind, tool }: Part): string {
  return tool === null ? PART_WORDS[kind] : `${tool} ${kind === 'result' ? 'results' : 'arguments'}`;
}

/** Every cost of a part of the input is an estimate. */
export function estimateText(usd: number | null, isLowerBound = false): string | null {
  return costFigure({ usd, isEstimate: true, isLowerBound });
}

export function peakText({ tokens, windowTokens }: Peak): string {
  if (windowTokens === null) return `${plural(tokens, 'token')}; the size of its window is not known`;
  return `${plural(tokens, 'token')}, ${formatShare(tokens / windowTokens)} of the model's ${formatCount(windowTokens)}`;
}

export function missTotalsText({ count, tokens, extraCostUsd }: Profile['cacheMissTotals']): string {
  const extra = extraCostUsd ? `, ${estimateText(extraCostUsd)} extra` : '';
  return `${plural(count, 'cache miss', 'cache misses')}: ${plural(tokens, 'token')}${extra}`;
}

/** "1,200 input tokens in 3 rounds · ≈$0.02". */
export function profileTotalsText({ promptTokens, rounds, estimatedCostUsd, costIsLowerBound }: Profile): string {
  return dotted(
    `${plural(promptTokens ?? 0, 'input token')} in ${plural(rounds, 'round')}`,
    estimateText(estimatedCostUsd, costIsLowerBound),
  );
}
