// Whether a set of runs got worse than a baseline.
import { type Figure, FIGURE_NAMES, type Spread, rounded } from './figures';
import { type Grouping, groupRuns, spreadsOf, type RunGroup } from './groups';
import type { RunRow } from './row';
import { typicalOf } from './words';

export interface Tolerance {
  figure: Figure;
  direction: 'increase' | 'decrease';
  /** A share of the baseline's figure if `isShare`, and else in the figure's own unit. */
  amount: number;
  isShare: boolean;
}

export type GateVerdict = 'within' | 'exceeded' | 'not-compared';

export interface Compared {
  /** Null without a grouping, and for the runs that don't record what they are grouped by. */
  group: string | null;
  figure: Figure;
  baseline: Spread | null;
  current: Spread | null;
  /** Of the median, or of a score's mean, as a share of the baseline's. Null also for a change from 0. */
  change: number | null;
  tolerance: Tolerance | null;
  verdict: GateVerdict;
}

export interface Gate {
  comparisons: Compared[];
  /** `not-compared` if a tolerance had nothing to judge in any group or, with no tolerance, no figure had. */
  verdict: GateVerdict;
}

/** Takes "cost=25%" or "failures=2". Null for anything else. */
export function parseTolerance(text: string, direction: Tolerance['direction']): Tolerance | null {
  const [, name, amount, percent] = /^\s*(\w+)=(\d*\.?\d+)(%?)\s*$/.exec(text) ?? [];
  const figure = FIGURE_NAMES.find((each) => each === name);
  return figure ? { figure, direction, amount: Number(amount) / (percent ? 100 : 1), isShare: percent === '%' } : null;
}

function judge(
  figure: Figure,
  baseline: Spread | null,
  current: Spread | null,
  tolerance: Tolerance | null,
): Pick<Compared, 'change' | 'verdict'> {
  if (!baseline || !current) return { change: null, verdict: 'not-compared' };
  const before = typicalOf(figure, baseline);
  const rise = typicalOf(figure, current) - before;
  const allowed = tolerance ? tolerance.amount * (tolerance.isShare ? Math.abs(before) : 1) : Infinity;
  const isPast = rounded((tolerance?.direction === 'decrease' ? -rise : rise) - allowed) > 0;
  const change = rise === 0 ? 0 : before === 0 ? null : rounded(rise / Math.abs(before));
  return { change, verdict: isPast ? 'exceeded' : 'within' };
}

function groupsOf(rows: readonly RunRow[], by: Grouping | undefined): Map<string | null, RunGroup> {
  const whole = rows.filter(({ isTorn }) => !isTorn);
  const groups = by ? groupRuns(whole, by) : [{ id: null, label: null, rows: whole, spreads: spreadsOf(whole) }];
  return new Map(groups.map((group) => [group.id, group]));
}

/** With no tolerances, it compares every figure that either side has. */
export function compareRuns(
  baseline: readonly RunRow[],
  current: readonly RunRow[],
  tolerances: readonly Tolerance[],
  by?: Grouping,
): Gate {
  const [before, after] = [groupsOf(baseline, by), groupsOf(current, by)];
  const asked: [Figure, Tolerance | null][] =
    tolerances.length > 0 ? tolerances.map((each) => [each.figure, each]) : FIGURE_NAMES.map((name) => [name, null]);
  const comparisons = [...new Map([...after, ...before])].flatMap(([id, { label: group }]) =>
    asked.flatMap(([figure, tolerance]): Compared[] => {
      const [old = null, now = null] = [before, after].map((groups) => groups.get(id)?.spreads[figure]);
      if (!old && !now && !tolerance) return [];
      return [{ group, figure, baseline: old, current: now, tolerance, ...judge(figure, old, now, tolerance) }];
    }),
  );
  if (comparisons.some(({ verdict }) => verdict === 'exceeded')) return { comparisons, verdict: 'exceeded' };
  const judged = new Set(comparisons.flatMap(({ verdict, tolerance }) => (verdict === 'within' ? [tolerance] : [])));
  return { comparisons, verdict: judged.size >= Math.max(1, tolerances.length) ? 'within' : 'not-compared' };
}
