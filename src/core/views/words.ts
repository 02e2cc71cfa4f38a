// The answers of queries in words. The webview imports this too.
import type { Extent } from '../analysis/files/replay';
import { dotted } from '../display/text';
import { formatCost, formatDuration, plural } from '../display/units';
import type { RoundLine, Summary } from './types';

/** What must be said beside a change that the trace tells only in part. */
export const EXTENT_WORDS: Record<Extent, string | null> = {
  whole: null,
  'after-only': 'earlier content unknown',
  excerpt: 'changed lines only; the rest is unknown',
  diverged: 'changed lines only; the file had changed in a way that the trace does not record',
};

/** The run in one line, leaving out what is unknown. */
export function summaryLine(summary: Summary): string {
  return dotted(
    summary.models.join(', '),
    summary.status !== 'unknown' && summary.status,
    summary.durationMs !== null && formatDuration(summary.durationMs),
    summary.rounds > 0 && plural(summary.rounds, 'round'),
    plural(summary.toolCalls, 'call'),
    summary.usage.costUsd !== null && formatCost(summary.usage.costUsd),
  );
}

/** A round's time, output and cost, leaving out what is unknown. */
export function roundFigures(round: Pick<RoundLine, 'durationMs' | 'usage' | 'outputIsLowerBound'>): string[] {
  const { durationMs, usage, outputIsLowerBound } = round;
  const outputTokens = usage?.outputTokens ?? null;
  const costUsd = usage?.costUsd ?? null;
  return [
    durationMs !== null && formatDuration(durationMs),
    outputTokens !== null && `${outputIsLowerBound ? '≥ ' : ''}${plural(outputTokens, 'token')} out`,
    costUsd !== null && formatCost(costUsd),
  ].filter((figure) => figure !== false);
}
