// The numbers by which runs are sorted, summed up and compared.
import type { RunRow } from './row';

function tokensOf({ promptTokens, usage }: RunRow): number | null {
  const input = promptTokens ?? usage.inputTokens;
  return input === null && usage.outputTokens === null ? null : (input ?? 0) + (usage.outputTokens ?? 0);
}

/** Null where the run doesn't record it. */
export const FIGURES = {
  cost: ({ cost }) => cost.usd,
  duration: ({ durationMs }) => durationMs,
  tokens: tokensOf,
  calls: ({ toolCalls }) => toolCalls,
  failures: ({ failedCalls }) => failedCalls,
  score: ({ score }) => score,
} satisfies Record<string, (row: RunRow) => number | null>;

export type Figure = keyof typeof FIGURES;
export const FIGURE_NAMES = Object.keys(FIGURES) as Figure[];

export interface Marks {
  isEstimate: boolean;
  isLowerBound: boolean;
}

export function marksOf(row: RunRow, figure: Figure): Marks {
  const lacksTokens = row.usageIsLowerBound || row.usage.inputTokens === null || row.usage.outputTokens === null;
  const isShort = {
    cost: row.cost.isLowerBound,
    duration: false,
    tokens: lacksTokens,
    calls: row.countsAreLowerBound,
    failures: row.countsAreLowerBound,
    score: false,
  };
  return { isEstimate: figure === 'cost' && row.cost.isEstimate, isLowerBound: isShort[figure] };
}

/** Of the runs that record a figure. It has a mark if any of theirs has. */
export interface Spread extends Marks {
  known: number;
  total: number;
  mean: number;
  min: number;
  /** The quartiles, between which the middle half of the runs lie. */
  low: number;
  median: number;
  high: number;
  max: number;
}

/** Sums of decimal prices pick up binary noise. */
export function rounded(value: number): number {
  return Number(value.toFixed(12));
}

/** Between two values it interpolates, as a spreadsheet's PERCENTILE and SQL's percentile_cont do. */
function quantile(sorted: Float64Array, share: number): number {
  const position = (sorted.length - 1) * share;
  const [below = NaN, above = below] = sorted.subarray(Math.floor(position));
  return rounded(below + (above - below) * (position % 1));
}

/** Null if no run records the figure. */
export function spreadOf(rows: readonly RunRow[], figure: Figure): Spread | null {
  const known = rows.filter((row) => FIGURES[figure](row) !== null);
  if (known.length === 0) return null;
  const values = Float64Array.from(known, (row) => FIGURES[figure](row) ?? NaN).sort();
  const total = values.reduce((sum, value) => sum + value, 0);
  return {
    known: known.length,
    total: rounded(total),
    mean: rounded(total / known.length),
    min: quantile(values, 0),
    low: quantile(values, 0.25),
    median: quantile(values, 0.5),
    high: quantile(values, 0.75),
    max: quantile(values, 1),
    isEstimate: known.some((row) => marksOf(row, figure).isEstimate),
    isLowerBound: known.some((row) => marksOf(row, figure).isLowerBound),
  };
}
