/**
 * The list scrolls over this many rows at a time. Browsers place elements inexactly past about 8 million px,
 * which leaves 800 px for the average row.
 */
export const WINDOW_ROWS = 10_000;
const EDGE_ROWS = 200;

/** Where the window must start for row `index` to lie well inside it. It moves only when it has to. */
export function windowStartFor(index: number, start: number, total: number): number {
  if (total <= WINDOW_ROWS) return 0;
  const end = start + WINDOW_ROWS;
  const clearOfStart = start === 0 || index >= start + EDGE_ROWS;
  const clearOfEnd = end >= total || index < end - EDGE_ROWS;
  return clearOfStart && clearOfEnd ? start : Math.max(0, index - WINDOW_ROWS / 2);
}
