import type { Capped } from './types';

/** A table's rows travel in one message. */
const MAX_ROWS = 100;

/** The rows with the largest `sizeOf`, in their own order. */
export function capped<Row>(rows: readonly Row[], sizeOf: (row: Row) => number): Capped<Row> {
  const kept = new Set(rows.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MAX_ROWS));
  return { rows: rows.filter((row) => kept.has(row)), omitted: rows.length - kept.size };
}
