import type { Ref } from '../source/node';
import type { Rule } from './rule';
import { ByteScan, type SeenHalf } from '../secrets/byte-scan';

/** How far apart two fragments of one text can lie, with other blocks' fragments between them. */
const MAX_SEAM_BYTES = 16 * 1024;

/** Leaves out the pairs of which one half ends a fragment, and the other begins one soon after. */
function withoutSplitPairs(halves: readonly SeenHalf[]): Set<SeenHalf> {
  const alone = new Set(halves);
  const waiting: SeenHalf[] = [];
  for (const half of halves.filter(({ isAtSeam }) => isAtSeam)) {
    const first = half.isFirstHalf ? undefined : waiting.pop();
    if (half.isFirstHalf) waiting.push(half);
    if (!first || half.ref.start - first.ref.end > MAX_SEAM_BYTES) continue;
    alone.delete(first);
    alone.delete(half);
  }
  return alone;
}

export const loneSurrogate: Rule = {
  id: 'lone-surrogate',
  severity: 'warning',
  label: 'Strings hold whole characters',
  help: {
    meaning:
      'A string holds one half of a surrogate pair, such as half an emoji. Providers refuse a request that contains it.',
    cause: 'Text was cut to a length in UTF-16 units, in the middle of a character.',
    fix: 'In a harness, cut text at code points, or pass it through toWellFormed().',
    repair: 'To get the session back, repair it: the half is removed.',
  },
  survivesGuess: true,
  cannotJudge: () => null,
  prepare: ({ keep }) => keep(ByteScan).catchUp(),
  *check({ trace, growing, keep }) {
    const reported = new Map<string, Ref[]>();
    for (const { halves } of keep(ByteScan).results()) {
      for (const { ref, escape, context, isFirstHalf, isAtSeam } of withoutSplitPairs(halves)) {
        const isNearTheEnd = ref.file.bytes.size - ref.end < MAX_SEAM_BYTES;
        const mayBeCompleted = isFirstHalf && isAtSeam && isNearTheEnd && (growing || trace.facts.openStreams.size > 0);
        // Many formats store a result twice, and one cut is one fault.
        if (mayBeCompleted || reported.get(context)?.push(ref)) continue;
        const escapes = [ref];
        reported.set(context, escapes);
        yield {
          ref,
          message: `${escape} is half of a character, with no other half; a provider will refuse a request that holds it.`,
          remedy: { kind: 'remove-half', escapes },
        };
      }
    }
  },
};
