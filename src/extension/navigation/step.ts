import type { FindingView } from '../../core/queries/views';

export type Direction = 1 | -1;

/** A trace's findings in file order, fetched one at a time. */
export interface FindingSequence {
  total: number;
  at(index: number): Promise<FindingView | undefined>;
}

export interface Position {
  path: string;
  line: number;
  column: number;
}

/** The main file comes before its linked files. */
function compare(a: Position, b: Position, mainPath: string): number {
  if (a.path === b.path) return a.line - b.line || a.column - b.column;
  return Number(b.path === mainPath) - Number(a.path === mainPath) || (a.path < b.path ? -1 : 1);
}

async function firstNotBefore(findings: FindingSequence, from: Position, mainPath: string): Promise<number> {
  let [low, high] = [0, findings.total];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const finding = await findings.at(middle);
    if (finding && compare(finding.location, from, mainPath) < 0) low = middle + 1;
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
  from: Position,
  direction: Direction,
  mainPath: string,
  currentKey?: string,
): Promise<number> {
  const wrap = (index: number): number => (index + findings.total) % findings.total;
  const first = await firstNotBefore(findings, from, mainPath);
  for (let index = first; currentKey !== undefined; index++) {
    const finding = await findings.at(index);
    if (!finding || compare(finding.location, from, mainPath) !== 0) break;
    if (finding.key === currentKey) return wrap(index + direction);
  }
  return wrap(direction === 1 ? first : first - 1);
}
