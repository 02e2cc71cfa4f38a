import { faultsOf, readerChecks, type Rule } from './rule';

export const unknownVersion: Rule = {
  id: 'unknown-version',
  severity: 'warning',
  label: 'The schema version is a known one',
  help: {
    meaning: 'The trace declares a schema version that is newer than any known here. It is read as well as possible.',
    cause: 'The producer is newer than this extension.',
    fix: 'Update the extension, and until then compare anything surprising with the source.',
  },
  cannotJudge: ({ trace }) =>
    readerChecks(trace, 'unknown-version') ? null : 'This format declares no schema version that could be compared.',
  check: faultsOf('unknown-version'),
};
