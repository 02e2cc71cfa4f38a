// The answers of queries in words. The webview imports this too.
import type { RunCost } from '../analysis/cost/run-cost';
import type { Extent } from '../analysis/files/replay';
import { dotted } from '../display/text';
import { type Cost, costFigure, formatCost, formatCount, formatDuration, plural } from '../display/units';
import type { Tally } from '../model/events';
import type { PricedSummary, RoundLine } from './types';

/** What must be said beside a change that the trace tells only in part. */
export const EXTENT_WORDS: Record<Extent, string | null> = {
  whole: null,
  'after-only': 'earlier content unknown',
  excerpt: 'changed lines only; the rest is unknown',
  diverged: 'changed lines only; the file had changed in a way that the trace does not record',
};

export function atLeast(isLowerBound: boolean | undefined, figure: string): string {
  return isLowerBound ? `≥ ${figure}` : figure;
}

/** An agent's work in one line. */
export function totalsLine(totals: Tally): string {
  const { rounds, toolCalls, failedCalls, usage, countsAreLowerBound, usageIsLowerBound, lacksOutput } = totals;
  return dotted(
    rounds > 0 && atLeast(countsAreLowerBound, plural(rounds, 'round')),
    atLeast(countsAreLowerBound, plural(toolCalls, 'call')),
    failedCalls > 0 && `${formatCount(failedCalls)} failed`,
    usage.outputTokens !== null &&
      atLeast(usageIsLowerBound || lacksOutput, `${plural(usage.outputTokens, 'token')} out`),
    usage.costUsd !== null && atLeast(usageIsLowerBound, formatCost(usage.costUsd)),
  );
}

/** The run in one line, leaving out what is unknown. */
export function summaryLine(summary: PricedSummary): string {
  return dotted(
    summary.models.join(', '),
    summary.status !== 'unknown' && summary.status,
    summary.durationMs !== null && formatDuration(summary.durationMs),
    summary.rounds > 0 && atLeast(summary.countsAreLowerBound, plural(summary.rounds, 'round')),
    atLeast(summary.countsAreLowerBound, plural(summary.toolCalls, 'call')),
    costFigure(summary.cost),
  );
}

/** What must be said beside a cost that is estimated, or that leaves out a model. Otherwise empty. */
export function costCaveat({ isEstimate, unpricedModels, notes }: RunCost): string {
  return isEstimate || unpricedModels.length > 0 ? notes.join(' ') : '';
}

/** A round's time, output and cost, leaving out what is unknown. */
export function roundFigures(
  { durationMs, usage, outputIsLowerBound }: Pick<RoundLine, 'durationMs' | 'usage' | 'outputIsLowerBound'>,
  cost: Cost,
): string[] {
  const outputTokens = usage?.outputTokens ?? null;
  return [
    durationMs === null ? null : formatDuration(durationMs),
    outputTokens === null ? null : atLeast(outputIsLowerBound, `${plural(outputTokens, 'token')} out`),
    costFigure(cost),
  ].filter((figure) => figure !== null);
}
