import { faultsOf, readerChecks, type Rule } from './rule';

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
  cannotJudge: ({ trace }) =>
    readerChecks(trace, 'sequence-order') /* TRANSITION */ || trace.facts.saw.numbers.count > 0
      ? null
      : 'The records are not numbered.',
  *check(context) {
    yield* faultsOf('sequence-order')(context); // TRANSITION
    const { saw } = context.trace.facts;
    for (const { ref, event, field, noun, found, due } of saw.numbers.unusual) {
      yield {
        ref,
        event,
        message: `This ${noun} has ${field} ${found} where ${due} is due, so one is missing, repeated or out of place.`,
      };
    }
  },
};
