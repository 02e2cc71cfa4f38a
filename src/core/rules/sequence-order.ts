import type { Misnumbered } from '../model/observations';
import type { Rule } from './rule';

export const sequenceOrder: Rule = {
  id: 'sequence-order',
  severity: 'error',
  label: 'Numbered records are in sequence',
  help: {
    meaning: 'A record has an order, index or step number other than the one that is due.',
    cause: 'A record was dropped, repeated or moved.',
    fix: 'Restore the record, or number the records again after filtering them.',
  },
  yieldsTo: ['loss', 'missing-parent', 'duplicate-event-id'],
  cannotJudge: ({ trace }) => (trace.facts.saw.numbers.count > 0 ? null : 'The records are not numbered.'),
  *check({ trace }) {
    let before: Misnumbered | undefined;
    // One slip also upsets the records after it, until one of them is back in its place or follows on.
    for (const slip of trace.facts.saw.numbers.unusual.filter(({ found, place }) => found !== place)) {
      const { ref, event, field, noun, found, due, place } = slip;
      const message = `This ${noun} has ${field} ${found} where ${due} is due, so one is missing, repeated or out of place.`;
      if (before?.place !== place - 1 || before.found !== due - 1) yield { ref, event, message };
      before = slip;
    }
  },
};
