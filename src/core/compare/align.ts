// Lays two sequences side by side: equal items first, then the most alike of those between them.
import { anchorsOf, type IndexPair } from './anchors';
import type { Both } from './types';

/** How far from the diagonal a partner is looked for. It keeps the work linear in the length of a stretch. */
const BAND = 100;

const Step = { onlyA: 0, onlyB: 1, pair: 2 } as const;

/** The order-keeping pairs with the highest sum of scores, by Needleman–Wunsch in a band. */
function bestPairs<T>(a: T[], b: T[], score: (a: T, b: T) => number): IndexPair[] {
  if (a.length === 0 || b.length === 0) return [];
  const slope = b.length / a.length;
  const bands: { first: number; steps: Uint8Array }[] = [];
  // `best[j]` is the score of A so far against the first j of B. Left of the band it keeps its last value.
  const best = new Float64Array(b.length + 1);
  let reached = 0;
  for (const [inA, item] of a.entries()) {
    const first = Math.max(0, Math.floor(inA * slope) - BAND);
    const end = Math.min(b.length, Math.ceil((inA + 1) * slope) + BAND);
    best.fill(best[reached] ?? 0, reached, end + 1);
    reached = end;
    const steps = new Uint8Array(end - first);
    let diagonal = best[first] ?? 0;
    for (let inB = first; inB < end; inB++) {
      const above = best[inB + 1] ?? 0;
      const left = best[inB] ?? 0;
      const gain = score(item, b[inB] as T);
      const isPair = gain > 0 && diagonal + gain > Math.max(above, left);
      steps[inB - first] = isPair ? Step.pair : left > above ? Step.onlyB : Step.onlyA;
      best[inB + 1] = isPair ? diagonal + gain : Math.max(above, left);
      diagonal = above;
    }
    bands.push({ first, steps });
  }

  const pairs: IndexPair[] = [];
  for (let inA = a.length - 1, inB = b.length - 1, band; inB >= 0 && (band = bands[inA]);) {
    const step = inB < band.first ? Step.onlyA : (band.steps[inB - band.first] ?? Step.onlyB);
    if (step === Step.pair) pairs.push([inA, inB]);
    if (step !== Step.onlyB) inA--;
    if (step !== Step.onlyA) inB--;
  }
  return pairs.reverse();
}

/** Every item of both sides once, in order. Items with one `key` are equal; a `score` of zero forbids a pair. */
export function align<T extends { key: number }>(a: T[], b: T[], score: (a: T, b: T) => number): Both<T | null>[] {
  const rows: Both<T | null>[] = [];
  let [nextA, nextB] = [0, 0];
  function advanceTo(inA: number, inB: number): void {
    for (const item of a.slice(nextA, inA)) rows.push({ a: item, b: null });
    for (const item of b.slice(nextB, inB)) rows.push({ a: null, b: item });
    if (inA < a.length) rows.push({ a: a[inA] ?? null, b: b[inB] ?? null });
    [nextA, nextB] = [inA + 1, inB + 1];
  }

  const keysOf = (items: T[]): number[] => items.map(({ key }) => key);
  const end: IndexPair = [a.length, b.length];
  for (const [anchorA, anchorB] of [...anchorsOf(keysOf(a), keysOf(b)), end]) {
    const [fromA, fromB] = [nextA, nextB];
    for (const [inA, inB] of bestPairs(a.slice(fromA, anchorA), b.slice(fromB, anchorB), score)) {
      advanceTo(fromA + inA, fromB + inB);
    }
    advanceTo(anchorA, anchorB);
  }
  return rows;
}

/** Gives equal texts equal numbers. */
export function numbering(): (text: string) => number {
  const numbers = new Map<string, number>();
  return (text) => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
}
