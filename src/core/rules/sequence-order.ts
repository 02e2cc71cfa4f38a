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
  cannotJudge: ({ trace }) => (readerChecks(trace, 'sequence-order') ? null : 'The records are not numbered.'),
  check: faultsOf('sequence-order'),
};
