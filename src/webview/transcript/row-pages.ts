import type { Row } from '../../core';
import type { View } from '../../core/views/params';
import type { Inspector } from '../state/inspector';

const PAGE_ROWS = 100;

export interface Loaded {
  total: number;
  rows: Map<number, Row>;
}

function firstMissing(rows: ReadonlyMap<number, Row>, from: number, to: number): number | null {
  for (let index = Math.max(0, from); index < to; index++) if (!rows.has(index)) return index;
  return null;
}

export function lacksRows(rows: ReadonlyMap<number, Row>, from: number, to: number): boolean {
  return firstMissing(rows, from, to) !== null;
}

/** Adds the rows from `from` up to `to` that `known` lacks. The total is that of the last answer. */
export async function loadRows(
  inspector: Inspector,
  view: View,
  known: Loaded,
  from: number,
  to: number,
): Promise<Loaded> {
  const { rows } = known;
  for (let { total } = known; ;) {
    const offset = firstMissing(rows, from, Math.min(to, total));
    if (offset === null) return { total, rows };
    const page = await inspector.query('rows', { view, offset, limit: Math.min(PAGE_ROWS, to - offset) });
    total = page.rows.length > 0 ? page.total : Math.min(page.total, offset);
    page.rows.forEach((row, index) => rows.set(offset + index, row));
  }
}
