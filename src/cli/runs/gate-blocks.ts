// A comparison with a baseline, in text and in Markdown.
import { formatCount, formatShare, plural } from '../../core/display/units';
import type { Spread } from '../../core/runs/table/figures';
import type { Compared, Gate } from '../../core/runs/table/gate';
import type { RunRow } from '../../core/runs/table/row';
import { typicalName, typicalText, valueText } from '../../core/runs/table/words';
import { groupText } from './blocks';
import { type Block, sheetOf } from './sheet';

const VERDICT_WORDS = { within: 'ok', exceeded: 'WORSE', 'not-compared': 'not compared' };

function sideText({ figure }: Compared, spread: Spread | null): string {
  return spread ? `${typicalText(figure, spread)} (n=${formatCount(spread.known)})` : '– (n=0)';
}

function changeText({ change, verdict }: Compared): string | null {
  if (verdict === 'not-compared') return null;
  return change === null ? 'from 0' : `${change < 0 ? '−' : '+'}${formatShare(Math.abs(change))}`;
}

function limitText({ tolerance, figure }: Compared): string | null {
  if (!tolerance) return null;
  const { direction, amount, isShare } = tolerance;
  return (direction === 'increase' ? '+' : '−') + (isShare ? formatShare(amount) : valueText(figure, amount));
}

export function nothingComparedText({ comparisons }: Gate, baseline: number, current: number): string {
  const judged = new Set(comparisons.flatMap(({ verdict, figure }) => (verdict === 'not-compared' ? [] : figure)));
  const lacking = new Set(comparisons.flatMap(({ figure }) => (judged.has(figure) ? [] : figure)));
  const sharesGroup = comparisons.some(({ verdict }) => verdict !== 'not-compared');
  const cause =
    baseline === 0 || current === 0
      ? `there are ${plural(current, 'run')}, and ${formatCount(baseline)} in the baseline`
      : `the runs and the baseline don't both record ${[...lacking].join(' or ')}`;
  const isByGroup = baseline > 0 && current > 0 && !sharesGroup && comparisons.some(({ group }) => group !== null);
  return `Nothing to compare: ${cause}${isByGroup ? ' in any one group' : ''}.`;
}

export function gateBlocks(
  gate: Gate,
  baseline: readonly RunRow[],
  current: readonly RunRow[],
  isGrouped: boolean,
): Block[] {
  const { comparisons } = gate;
  const sheet = sheetOf(comparisons, [
    { title: 'Group', cell: ({ group }) => (isGrouped ? groupText(group) : null) },
    { title: 'Figure', cell: ({ figure }) => typicalName(figure) },
    { title: 'Baseline', cell: (each) => sideText(each, each.baseline), isNumber: true },
    { title: 'Now', cell: (each) => sideText(each, each.current), isNumber: true },
    { title: 'Change', cell: changeText, isNumber: true },
    { title: 'Limit', cell: limitText, isNumber: true },
    { title: 'Verdict', cell: ({ tolerance, verdict }) => tolerance && VERDICT_WORDS[verdict] },
  ]);
  const past = comparisons.filter(({ verdict }) => verdict === 'exceeded').length;
  const torn = [...baseline, ...current].filter(({ isTorn }) => isTorn).length;
  const sentences = [
    `${plural(current.length, 'run')} against a baseline of ${formatCount(baseline.length)}.`,
    torn > 0 && `Left out: ${plural(torn, 'damaged run')}.`,
    past > 0 && `${plural(past, 'figure is', 'figures are')} past the limit.`,
  ];
  return [sheet, sentences.filter(Boolean).join(' ')];
}
