// The figures of runs and of groups, in words.
import type { Figure, Marks, Spread } from '../../core/runs/table/figures';
import { dotted, oneLine, spaced } from '../../core/display/text';
import { formatCost, formatCount, formatDuration, plural } from '../../core/display/units';
import type { RunLine } from '../../protocol/runs';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3, roundingMode: 'trunc' });
/** A median of counts may lie between two. */
const FRACTIONAL = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const FIGURE_WORDS: Record<Figure, { label: string; format: (value: number) => string }> = {
  score: { label: 'Score', format: (score) => String(Number(score.toPrecision(3))) },
  duration: { label: 'Duration', format: formatDuration },
  cost: { label: 'Cost', format: formatCost },
  tokens: { label: 'Tokens', format: (count) => COMPACT.format(count) },
  calls: { label: 'Calls', format: (count) => FRACTIONAL.format(count) },
  failures: { label: 'Failures', format: (count) => FRACTIONAL.format(count) },
};

export function marked(figure: Figure, value: number, { isEstimate, isLowerBound }: Marks): string {
  return spaced(isLowerBound && '≥', isEstimate && '≈', FIGURE_WORDS[figure].format(value));
}

/** "12–40 s", and one figure where both ends read the same. */
export function rangeOf(figure: Figure, from: number, to: number): string {
  const [first = '', last = ''] = [from, to].map(FIGURE_WORDS[figure].format);
  if (first === last) return first;
  const unit = /^[\d.]+( \w+)$/.exec(last)?.[1];
  return `${unit && first.endsWith(unit) ? first.slice(0, -unit.length) : first}–${last}`;
}

/** A sum that leaves out runs is a lower bound. */
export function totalOf(figure: Figure, spread: Spread, runs: number): string {
  return marked(figure, spread.total, { ...spread, isLowerBound: spread.isLowerBound || spread.known < runs });
}

export function knownOf({ known }: Spread, runs: number): string | false {
  return known < runs && `${formatCount(known)} of ${plural(runs, 'run')}`;
}

export function nameOf({ prompt, file }: Pick<RunLine, 'prompt' | 'file'>): string {
  return oneLine(prompt ?? file, 300);
}

export function placeOf({ file, traceId }: RunLine): string {
  return oneLine(dotted(file, traceId), 400);
}
