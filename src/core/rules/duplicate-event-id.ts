import { faultsOf, readerChecks, type Rule } from './rule';

export const duplicateEventId: Rule = {
  id: 'duplicate-event-id',
  severity: 'error',
  label: 'Event ids are unique',
  help: {
    meaning: 'Different events have the same id, so a reference to it could mean either.',
    cause: 'Two runs were merged into one file, or a counter started again.',
    fix: 'Give each event its own id, and keep separate runs in separate files.',
  },
  cannotJudge: ({ trace }) =>
    trace.lineages.length > 0 || readerChecks(trace, 'duplicate-event-id')
      ? null
      : 'The records have no ids of their own.',
  check: faultsOf('duplicate-event-id'),
};
