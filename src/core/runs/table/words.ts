// Runs' figures in words, for the page and the terminal.
import { costFigure, formatCount, formatDuration, plural } from '../../display/units';
import { atLeast } from '../../views/words';
import { type Figure, FIGURES, type Marks, marksOf, type Spread } from './figures';
import type { RunRow } from './row';

const NO_MARKS: Marks = { isEstimate: false, isLowerBound: false };

export function valueText(figure: Figure, value: number, marks = NO_MARKS): string {
  if (figure === 'cost') return costFigure({ ...marks, usd: value }) ?? '';
  if (figure === 'duration') return formatDuration(value);
  if (figure === 'score') return String(Number(value.toFixed(3)));
  // A median may lie between two counts.
  return atLeast(marks.isLowerBound, value < 100 ? String(Number(value.toFixed(1))) : formatCount(Math.round(value)));
}

/** With its marks. Null if the run doesn't record it. */
export function figureText(row: RunRow, figure: Figure): string | null {
  const value = FIGURES[figure](row);
  return value === null ? null : valueText(figure, value, marksOf(row, figure));
}

/** Scores are often only 0 or 1, so their mean stands for them, and the median for any other figure. */
export function typicalOf(figure: Figure, spread: Spread): number {
  return figure === 'score' ? spread.mean : spread.median;
}

export function typicalName(figure: Figure): string {
  return `${figure === 'score' ? 'mean' : 'median'} ${figure}`;
}

/** A sum that leaves out some of the runs is a lower bound. */
export function totalMarks(spread: Spread, runs: number): Marks {
  return { isEstimate: spread.isEstimate, isLowerBound: spread.isLowerBound || spread.known < runs };
}

export function typicalText(figure: Figure, spread: Spread): string {
  return valueText(figure, typicalOf(figure, spread), spread);
}

/** The range of the middle half of the runs. Null if it has no width. */
export function rangeText(figure: Figure, { low, high }: Spread): string | null {
  const [from, to] = [valueText(figure, low), valueText(figure, high)];
  return from === to ? null : `${from}–${to}`;
}

/** Null for a run with no error and no warning. */
export function findingsText({ errors, warnings }: RunRow): string | null {
  const counts = [errors > 0 && plural(errors, 'error'), warnings > 0 && plural(warnings, 'warning')];
  return counts.filter(Boolean).join(', ') || null;
}
