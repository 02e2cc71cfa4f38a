// The figures of runs and of groups, in words.
import type { Figure, Marks, Spread } from '../../core/runs/table/figures';
import { dotted, oneLine } from '../../core/display/text';
import { formatCount, plural } from '../../core/display/units';
import { valueText } from '../../core/runs/table/words';
import { atLeast } from '../../core/views/words';
import type { RunLine } from '../../protocol/runs';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3, roundingMode: 'trunc' });

export const FIGURE_LABELS: Record<Figure, string> = {
  score: 'Score',
  duration: 'Duration',
  cost: 'Cost',
  tokens: 'Tokens',
  calls: 'Calls',
  failures: 'Failures',
};

/** As the CLI writes it, but for tokens, whose digits would crowd a column. Cutting keeps a lower bound true. */
export function marked(figure: Figure, value: number, marks?: Marks): string {
  return figure === 'tokens' ? atLeast(marks?.isLowerBound, COMPACT.format(value)) : valueText(figure, value, marks);
}

/** "12–40 s", and one figure where both ends read the same. */
export function rangeOf(figure: Figure, from: number, to: number): string {
  const [first = '', last = ''] = [from, to].map((value) => marked(figure, value));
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
