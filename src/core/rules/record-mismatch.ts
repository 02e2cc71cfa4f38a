import { faultsOf, readerChecks, type Rule } from './rule';
import { needsCalls } from './support/calls';
import { lossesOf } from './causes/causes';
import { EVERYWHERE } from './causes/reach';

export const recordMismatch: Rule = {
  id: 'record-mismatch',
  severity: 'error',
  label: 'The copies of a call agree',
  help: {
    meaning: 'The trace stores a call twice, and the copies disagree or one is missing.',
    cause: 'One copy was changed after the other was written: by truncation, redaction or an edit.',
    fix: 'Write both copies from the same value, and apply any later change to both.',
  },
  yieldsTo: ['loss', 'duplicate-call-id'],
  cannotJudge: (context) =>
    readerChecks(context.trace, 'record-mismatch') ? needsCalls(context) : 'This format stores each call once.',
  check: (context) =>
    faultsOf('record-mismatch')(context).map((fault) => {
      // Copies lie far apart, so one that is missing may have been in any lost record.
      const isMissing = !fault.related?.length;
      return isMissing && lossesOf(context.trace).length > 0 ? { ...fault, reach: EVERYWHERE } : fault;
    }),
};
