// A comparison in words, for the editor and the CLI alike.
import { dotted, listed, spaced } from '../display/text';
import type { TraceStatus } from '../model/values';
import type { ComparedCall, ComparedRow, ComparisonOverview, Side, Total } from './types';
import { costFigure, formatCost, formatCount, formatDuration, formatShare, plural } from '../display/units';

const FORMATS: Record<Total['unit'], (value: number | null) => string> = {
  ms: formatDuration,
  count: formatCount,
  usd: formatCost,
};

const KIND_WORDS = { same: 'same', changed: 'changed', 'only-a': 'only in A', 'only-b': 'only in B' };

const ENDINGS: Record<TraceStatus, string> = {
  running: 'is unfinished',
  completed: 'completed',
  failed: 'failed',
  interrupted: 'was interrupted',
  unknown: 'ended in an unknown way',
};

export function formatTotal(total: Total, side: Side): string {
  return (total.costs && costFigure(total.costs[side])) ?? FORMATS[total.unit](total[side]);
}

function estimateMark({ costs }: Total): string {
  return costs?.a.isEstimate || costs?.b.isEstimate ? '≈' : '';
}

/** "+2", "−$0.017" or "same". Empty where a side is unknown. */
export function formatDifference(total: Total): string {
  const { difference } = total;
  if (difference === null) return '';
  return difference === 0
    ? 'same'
    : `${estimateMark(total) && '≈ '}${difference > 0 ? '+' : '−'}${FORMATS[total.unit](Math.abs(difference))}`;
}

/** The difference as a share of A: "+38%", or "×7.4" from double up. */
export function formatRelative({ a, difference }: Total): string {
  if (!a || !difference) return '';
  const share = difference / a;
  if (share >= 1) return `×${share < 9 ? Number((share + 1).toFixed(1)) : formatCount(Math.round(share + 1))}`;
  return `${share > 0 ? '+' : '−'}${formatShare(Math.abs(share))}`;
}

/** "B took 3 s longer, made 2 more calls and cost 43% less." Null if none of the main totals differs. */
export function verdictOf(totals: Total[]): string | null {
  const more = (count: number, noun: string): string =>
    plural(Math.abs(count), `${count > 0 ? 'more' : 'fewer'} ${noun}`);
  const phrases: Record<string, (difference: number, total: Total) => string> = {
    durationMs: (ms) => `took ${formatDuration(Math.abs(ms))} ${ms > 0 ? 'longer' : 'less'}`,
    toolCalls: (count) => `made ${more(count, 'call')}`,
    failedCalls: (count) => `had ${more(count, 'failure')}`,
    findings: (count) => `has ${more(count, 'finding')}`,
    cost: (usd, total) => `cost ${estimateMark(total)}${formatCost(Math.abs(usd))} ${usd > 0 ? 'more' : 'less'}`,
  };
  const said = totals.flatMap((total) =>
    total.difference ? (phrases[total.id]?.(total.difference, total) ?? []) : [],
  );
  return said.length > 0 ? `Compared with A, B ${listed(said)}.` : null;
}

/** What matters most, in a few sentences. It says that the runs agree only in what it has found to agree. */
export function headlineOf({ a, b, counts, firstDivergence, totals }: ComparisonOverview): string {
  const all = Object.values(counts).reduce((sum, count) => sum + count);
  const differing = all - counts.same;
  const calls = firstDivergence
    ? `The runs part at call ${formatCount(firstDivergence.row + 1)}: ${formatCount(differing)} of ${plural(all, 'call')} ${differing === 1 ? 'differs' : 'differ'}.`
    : all > 0 && 'The runs make the same calls, with the same results.';
  const endsOtherwise = a.status !== b.status && a.status !== 'unknown' && b.status !== 'unknown';
  return spaced(
    calls,
    endsOtherwise && `A ${ENDINGS[a.status]} and B ${ENDINGS[b.status]}.`,
    verdictOf(totals) ?? 'Time, cost, failures and findings are equal, where both runs record them.',
  );
}

export function countsText(counts: ComparisonOverview['counts']): string {
  const kinds = Object.keys(KIND_WORDS) as ComparedRow['kind'][];
  return dotted(...kinds.map((kind) => counts[kind] > 0 && `${formatCount(counts[kind])} ${KIND_WORDS[kind]}`));
}

/** What sets a row apart: "only in A", "arguments, result". */
export function rowText({ kind, changes }: ComparedRow): string {
  return changes.join(', ') || KIND_WORDS[kind];
}

export function divergenceText({ firstDivergence, counts }: ComparisonOverview): string {
  if (!firstDivergence) {
    return counts.same === 0 ? 'Neither run calls a tool.' : 'The calls agree: same tools, arguments and results.';
  }
  const { row, a, b, changes } = firstDivergence;
  const alone = (side: string, call: ComparedCall | null): string => `only ${side} calls ${call?.name ?? ''} here`;
  const what = a && b ? `${b.name} differs in ${listed(changes)}` : a ? alone('A', a) : alone('B', b);
  return `First divergence at call ${formatCount(row + 1)}: ${what}.`;
}
