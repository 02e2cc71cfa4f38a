import { formatCount } from '../display/units';
import type { Rule } from './rule';
import { EVERYWHERE } from './causes/reach';

function amount(value: number): string {
  return Number.isInteger(value) ? formatCount(value) : String(Number(value.toPrecision(10)));
}

export const usageMismatch: Rule = {
  id: 'usage-mismatch',
  severity: 'error',
  label: 'Totals equal the sum of their parts',
  help: {
    meaning:
      'A token or cost total differs from the sum of its parts. Below the sum it is an error; above it, a warning.',
    cause: 'A request was counted twice or not at all, or a record was removed after the total was written.',
    fix: 'Compute the total from the same records that are written, and log every request that is charged.',
  },
  yieldsTo: ['loss', 'sequence-order', 'missing-parent', 'duplicate-event-id', 'invalid-field'],
  isScriptable: true,
  cannotJudge: ({ trace }) => (trace.facts.totals > 0 ? null : 'The trace states no total together with its parts.'),
  *check({ trace }) {
    const reported = new Set<string>();
    for (const claim of trace.facts.totalClaims) {
      const { what, ref, total, sum, mayExceed } = claim;
      if (total > sum && mayExceed) continue;
      // One part too many or too few makes every total of a record wrong, so they share a finding.
      const record = `${ref.file.path}:${ref.start}:${total < sum}`;
      if (reported.has(record)) continue;
      reported.add(record);
      const consequence =
        total < sum ? 'so the total leaves something out' : 'so something is charged that the trace does not show';
      yield {
        ref,
        severity: total < sum ? undefined : 'warning',
        reach: EVERYWHERE,
        message: `The total for ${what} is ${amount(total)}, but its parts add up to ${amount(sum)}, ${consequence}.`,
      };
    }
  },
};
