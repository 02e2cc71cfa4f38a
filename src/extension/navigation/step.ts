import type { FindingView } from '../../core';

export type Direction = 1 | -1;

/** A trace's findings in file order, fetched one at a time. */
export interface FindingSequence {
  total: number;
  /** The trace's files in the order of their findings, which is that in which they were read. */
  paths: readonly string[];
  at(index: number): Promise<FindingView | undefined>;
}

export interface FilePosition {
  path: string;
  line: number;
  column: number;
}

/** A file that is not the trace's, such as its config, comes last. */
function compare(a: FilePosition, b: FilePosition, { paths }: FindingSequence): number {
  const rankOf = ({ path }: FilePosition): number => (paths.includes(path) ? paths.indexOf(path) : paths.length);
  return rankOf(a) - rankOf(b) || a.line - b.line || a.column - b.column;
}

async function firstNotBefore(findings: FindingSequence, from: FilePosition): Promise<number> {
  let [low, high] = [0, findings.total];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const finding = await findings.at(middle);
    if (finding && compare(finding.location, from, findings) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The index of the next or the previous finding, wrapping around. `currentKey` is the finding at `from` that the
 * user has seen already; several can share one place.
 */
export async function indexFrom(
  findings: FindingSequence,
  from: FilePosition,
  direction: Direction,
  currentKey?: string,
): Promise<number> {
  const wrap = (index: number): number => (index + findings.total) % findings.total;
  const first = await firstNotBefore(findings, from);
  for (let index = first; currentKey !== undefined; index++) {
    const finding = await findings.at(index);
    if (!finding || compare(finding.location, from, findings) !== 0) break;
    if (finding.key === currentKey) return wrap(index + direction);
  }
  return wrap(direction === 1 ? first : first - 1);
}
