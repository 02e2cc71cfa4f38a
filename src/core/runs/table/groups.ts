import { splitPath } from '../../display/paths';
import { groupBy } from '../../lists';
import { type Figure, FIGURE_NAMES, type Spread, spreadOf } from './figures';
import type { RunRow } from './row';

/** "2026-03-01 10:00", in the local time zone. */
export function localTime(ms: number): string | null {
  const time = new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toJSON() as string | null;
  return time?.slice(0, 16).replace('T', ' ') ?? null;
}

const GROUP_IDS = {
  model: ({ model }) => model,
  task: ({ taskKey }) => taskKey,
  folder: ({ path }) => splitPath(path).folder || '.',
  day: ({ startedMs }) => (startedMs === null ? null : (localTime(startedMs)?.slice(0, 10) ?? null)),
  format: ({ format }) => format,
  status: ({ status }) => status,
} satisfies Record<string, (row: RunRow) => string | null>;

export type Grouping = keyof typeof GROUP_IDS | 'tool';
export const GROUPINGS = [...Object.keys(GROUP_IDS), 'tool'] as Grouping[];

/** The group of torn runs, whose figures would distort any other. */
export const TORN = '(damaged)';

export type Spreads = Record<Figure, Spread | null>;

export interface RunGroup {
  /** Null for the runs that don't record what they are grouped by. */
  id: string | null;
  /** What it is called: the id, or for a task its prompt. */
  label: string | null;
  rows: RunRow[];
  spreads: Spreads;
}

export function spreadsOf(rows: readonly RunRow[]): Spreads {
  return Object.fromEntries(FIGURE_NAMES.map((figure) => [figure, spreadOf(rows, figure)])) as Spreads;
}

/** A run is in the group of each tool that it called, and there it counts only that tool's calls. */
function byTool(rows: readonly RunRow[]): [string, RunRow[]][] {
  const uses = rows.flatMap((row) =>
    row.tools.map(({ name, calls, failed }) => ({ name, row: { ...row, toolCalls: calls, failedCalls: failed } })),
  );
  return [...groupBy(uses, ({ name }) => name)].map(([name, own]) => [name, own.map(({ row }) => row)]);
}

/** Days come latest first, and other groups largest first; the unknown and the torn are last. Rows keep their order. */
export function groupRuns(rows: readonly RunRow[], by: Grouping): RunGroup[] {
  const grouped: [string | null, RunRow[]][] =
    by === 'tool' ? byTool(rows) : [...groupBy(rows, (row) => (row.isTorn ? TORN : GROUP_IDS[by](row)))];
  const groups = grouped.map(([id, own]) => ({
    id,
    label: by === 'task' && id !== null && id !== TORN ? (own[0]?.prompt ?? null) : id,
    rows: own,
    spreads: spreadsOf(own),
  }));
  const rankOf = ({ id }: RunGroup): number => [null, TORN].indexOf(id);
  const byLabel = (a: RunGroup, b: RunGroup): number => ((a.label ?? '') < (b.label ?? '') ? -1 : 1);
  return groups.sort(
    (a, b) => rankOf(a) - rankOf(b) || (by === 'day' ? byLabel(b, a) : b.rows.length - a.rows.length || byLabel(a, b)),
  );
}
