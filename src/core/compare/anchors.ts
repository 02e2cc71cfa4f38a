// The calls that two runs share exactly, in an order that both keep.
import { diffArrays } from 'diff';
import { countWhile, groupBy } from '../lists';

export type IndexPair = [a: number, b: number];

/** The work of an exact diff grows with the square of its edits. This many take about a tenth of a second. */
const MAX_EDITS = 1000;

function byDiff(a: number[], b: number[]): IndexPair[] | null {
  const changes = diffArrays(a, b, { maxEditLength: MAX_EDITS });
  if (!changes) return null;
  const matches: IndexPair[] = [];
  let [inA, inB] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (!added && !removed) for (let step = 0; step < count; step++) matches.push([inA + step, inB + step]);
    if (!added) inA += count;
    if (!removed) inB += count;
  }
  return matches;
}

/** Matches each key's nth use with its nth use, and keeps the longest rising chain. Exact where no key repeats. */
function byOccurrence(a: number[], b: number[]): IndexPair[] {
  const unused = groupBy([...b.keys()].reverse(), (index) => b[index]);

  interface Chain {
    match: IndexPair;
    previous: Chain | undefined;
  }
  /** For each length, the chain of that length which ends earliest in B. */
  const chains: Chain[] = [];
  for (const [inA, key] of a.entries()) {
    const inB = unused.get(key)?.pop();
    if (inB === undefined) continue;
    const length = countWhile(chains, ({ match }) => match[1] < inB);
    chains[length] = { match: [inA, inB], previous: chains[length - 1] };
  }
  const matches: IndexPair[] = [];
  for (let link = chains.at(-1); link; link = link.previous) matches.push(link.match);
  return matches.reverse();
}

/** The common start is always matched whole, so the first unmatched place is where the sequences part. */
export function anchorsOf(a: number[], b: number[]): IndexPair[] {
  const start: IndexPair[] = [];
  while (start.length < a.length && a[start.length] === b[start.length]) start.push([start.length, start.length]);

  // What the other side lacks can't match, and leaving it out makes unrelated sequences cheap.
  const sharedPlaces = (keys: number[], others: number[]): number[] => {
    const known = new Set(others.slice(start.length));
    return keys.flatMap((key, index) => (index >= start.length && known.has(key) ? [index] : []));
  };
  const [placesA, placesB] = [sharedPlaces(a, b), sharedPlaces(b, a)];
  const [keysA, keysB] = [placesA.map((place) => a[place] ?? 0), placesB.map((place) => b[place] ?? 0)];
  const rest = byDiff(keysA, keysB) ?? byOccurrence(keysA, keysB);
  return start.concat(rest.map(([inA, inB]): IndexPair => [placesA[inA] ?? 0, placesB[inB] ?? 0]));
}
