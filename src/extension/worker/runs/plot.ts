import { FIGURES, spreadOf } from '../../../core/runs/table/figures';
import type { RunGroup } from '../../../core/runs/table/groups';
import type { RunRow } from '../../../core/runs/table/row';
import type { Dot, Plot } from '../../../protocol/runs';

const SERIES = 5;
/** About the dots that fit on the plot side by side. */
const GRID = { across: 90, up: 22 };

function cellsOf(values: number[], cells: number): number[] {
  const logs = values.map(Math.log10);
  const least = logs.reduce((a, b) => Math.min(a, b));
  const span = logs.reduce((a, b) => Math.max(a, b)) - least || 1;
  return logs.map((log) => Math.floor(((log - least) / span) * (cells - 1)));
}

/** Keeps one dot of each cell, and not a sample: an outlier has a cell to itself, so it always stays. */
function thinned(dots: Dot[]): Dot[] {
  if (dots.length <= GRID.across * GRID.up) return dots;
  const columns = cellsOf(
    dots.map((dot) => dot.durationMs),
    GRID.across,
  );
  const rows = cellsOf(
    dots.map((dot) => dot.value),
    GRID.up,
  );
  return [...new Map(dots.map((dot, index) => [(columns[index] ?? 0) * GRID.up + (rows[index] ?? 0), dot])).values()];
}

export function plotOf(rows: readonly RunRow[], groups: readonly RunGroup[]): Plot {
  // Zero has no place on a logarithmic axis.
  const fits = (row: RunRow, figure: Plot['figure']): boolean =>
    (row.durationMs ?? 0) > 0 && (FIGURES[figure](row) ?? 0) > 0;
  const figure = rows.some((row) => fits(row, 'cost')) ? 'cost' : 'tokens';
  const plotted = rows.filter((row) => fits(row, figure));
  const largest = groups
    .map(({ label, rows: own }) => ({ label, rows: own.filter((row) => fits(row, figure)) }))
    .filter((group) => group.rows.length > 0)
    .sort((a, b) => b.rows.length - a.rows.length)
    .slice(0, SERIES);
  const seriesOf = new Map(largest.flatMap((group, series) => group.rows.map((row) => [row, series] as const)));
  const dots = plotted.map((row) => ({
    id: row.key,
    durationMs: row.durationMs ?? 0,
    value: FIGURES[figure](row) ?? 0,
    series: seriesOf.get(row) ?? SERIES,
  }));
  const [across, up] = [spreadOf(plotted, 'duration'), spreadOf(plotted, figure)];
  return {
    figure,
    dots: thinned(dots),
    plotted: plotted.length,
    medians: across && up && plotted.length > 2 ? { durationMs: across.median, value: up.median } : null,
    series: largest.map(({ label }) => label),
  };
}
