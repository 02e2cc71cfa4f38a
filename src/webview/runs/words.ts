// The figures of runs and of groups, in words.
import type { Figure, Marks, Spread } from '../../core/runs/table/figures';
import { dotted, oneLine, spaced } from '../../core/display/text';
import { formatCost } from '../../core/display/units';
import { totalMarks, valueText } from '../../core/runs/table/words';
import { atLeast } from '../../core/views/words';
import type { RunLine } from '../../protocol/runs';
import { formatCut } from '../short-counts';

/** As the CLI writes it, but for tokens, whose digits would crowd a column. */
export function marked(figure: Figure, value: number, marks?: Marks): string {
  return figure === 'tokens' ? atLeast(marks?.isLowerBound, formatCut(value)) : valueText(figure, value, marks);
}

const ROUGH = new Intl.NumberFormat('en', { notation: 'compact' });
const TIME_UNITS = { h: 3_600_000, min: 60_000, s: 1000 };

/** The middle half, short enough for a column: "46–146 s". Null if it has no width. */
export function shortRange(figure: Figure, { low, high }: Spread): string | null {
  const [unit, size = 1] =
    figure === 'duration' ? (Object.entries(TIME_UNITS).find(([, ms]) => high >= 5 * ms) ?? ['ms']) : [];
  const [from = '', to = ''] = [low, high].map((value) =>
    figure === 'cost' ? formatCost(value) : ROUGH.format(value / size),
  );
  return from === to ? null : spaced(`${from}–${to.replace('$', '')}`, unit);
}

export function totalOf(figure: Figure, spread: Spread, runs: number): string {
  return marked(figure, spread.total, totalMarks(spread, runs));
}

export function nameOf({ prompt, file }: Pick<RunLine, 'prompt' | 'file'>): string {
  return oneLine(prompt ?? file, 300);
}

export function fileText({ file, traceId }: RunLine): string {
  return oneLine(dotted(file, traceId), 400);
}
