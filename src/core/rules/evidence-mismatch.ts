import { faultsOf, readerChecks, type Rule } from './rule';

export const evidenceMismatch: Rule = {
  id: 'evidence-mismatch',
  severity: 'error',
  label: 'Measurements agree with their evidence',
  help: {
    meaning: 'A measurement is at odds with its own state or unit, or cites a source that the trace does not declare.',
    cause: 'A placeholder was written for a missing value, or a state or unit was not updated with its value.',
    fix: 'Use null exactly when a value is missing or unknown, use the unit of the field, and declare every source.',
  },
  cannotJudge: ({ trace }) =>
    readerChecks(trace, 'evidence-mismatch') ? null : 'The trace gives its measurements no evidence states.',
  check: faultsOf('evidence-mismatch'),
};
