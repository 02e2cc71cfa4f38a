import { FIGURES } from './figures';
import type { RunRow } from './row';

const SORT_VALUES = {
  ...FIGURES,
  start: ({ startedMs }) => startedMs,
  // An error outweighs any number of warnings.
  findings: ({ errors, warnings }) => errors + warnings / (warnings + 1),
  prompt: ({ prompt }) => prompt?.toLowerCase() ?? null,
  model: ({ model }) => model,
  status: ({ status }) => (status === 'unknown' ? null : status),
  format: ({ format }) => format,
  path: ({ path }) => path,
} satisfies Record<string, (row: RunRow) => number | string | null>;

export type SortKey = keyof typeof SORT_VALUES;
export const SORT_KEYS = Object.keys(SORT_VALUES) as SortKey[];

/** Unknown values come last either way, and equal ones keep their order. By default numbers descend and words ascend. */
export function sortRuns(
  rows: readonly RunRow[],
  key: SortKey,
  order?: 'ascending' | 'descending' | 'reversed',
): RunRow[] {
  const valued = rows.map((row) => ({ row, value: SORT_VALUES[key](row) }));
  valued.sort(({ value: a }, { value: b }) => {
    if (a === null || b === null || a === b) return Number(a === null) - Number(b === null);
    const isNumber = typeof a === 'number';
    const descends = order === 'reversed' ? !isNumber : order ? order === 'descending' : isNumber;
    return a < b === descends ? 1 : -1;
  });
  return valued.map(({ row }) => row);
}
