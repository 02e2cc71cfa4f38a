import { faultsOf, readerChecks, type Rule } from './rule';
import { recordsResponses } from './support/responses';

export const outputTruncated: Rule = {
  id: 'output-truncated',
  severity: 'warning',
  label: 'No response stops at the token limit',
  help: {
    meaning:
      'A response stopped because it reached the output token limit, so its text or its last call is incomplete.',
    cause: 'The limit is too low for the task, or reasoning used most of it.',
    fix: 'Raise the limit, or ask for the work in smaller parts. Do not run a call that was cut.',
  },
  isScriptable: true,
  cannotJudge: ({ trace }) =>
    readerChecks(trace, 'output-truncated') && recordsResponses(trace)
      ? null
      : 'This trace does not record why a response stopped.',
  check: faultsOf('output-truncated'),
};
