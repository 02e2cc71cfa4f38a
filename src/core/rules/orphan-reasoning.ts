import { faultsOf, readerChecks, type Rule } from './rule';

export const orphanReasoning: Rule = {
  id: 'orphan-reasoning',
  severity: 'warning',
  label: 'Replayed reasoning keeps its item',
  help: {
    meaning:
      'A Responses reasoning item is sent back without the message or call that it came with, which the provider refuses.',
    cause: 'Filtering the history dropped the following item, or its id.',
    fix: 'Keep or drop a reasoning item and its following item together, with their ids.',
  },
  yieldsTo: ['loss', 'orphan-result'],
  isScriptable: true,
  cannotJudge: ({ trace }) =>
    readerChecks(trace, 'orphan-reasoning') && trace.facts.reasonings > 0 && trace.facts.streams === 0
      ? null
      : 'The trace replays no reasoning items.',
  check: faultsOf('orphan-reasoning'),
};
