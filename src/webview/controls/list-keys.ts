interface ListState {
  /** The selected row, if it is in the list. */
  index: number | null;
  /** The first row on screen, which is where the keys start from without a selection. */
  first: number;
  pageRows: number;
  total: number;
}

/** The row that a key moves to, or undefined if it is no such key. */
export function rowForKey(key: string, { index, first, pageRows, total }: ListState): number | undefined {
  const from = (distance: number): number => (index === null ? first : index + distance);
  const targets: Record<string, number> = {
    ArrowDown: from(1),
    ArrowUp: from(-1),
    PageDown: from(Math.max(1, pageRows)),
    PageUp: from(-Math.max(1, pageRows)),
    Home: 0,
    End: total - 1,
  };
  const target = targets[key];
  return target === undefined ? undefined : Math.max(0, Math.min(target, total - 1));
}
