import { faultsOf, readerChecks, type Rule } from './rule';
import { needsCalls } from './support/calls';

export const invalidArguments: Rule = {
  id: 'invalid-arguments',
  severity: 'error',
  label: 'Call arguments are valid JSON',
  help: {
    meaning: "A call's arguments are not valid JSON, although its response ended normally.",
    cause: 'The model wrote broken JSON, or fragments were lost or merged into the wrong call.',
    fix: 'Merge fragments by their index, and answer a broken call with an error result so that the model can try again.',
  },
  yieldsTo: ['loss', 'stream-incomplete', 'stream-order', 'output-truncated'],
  isScriptable: true,
  cannotJudge: (context) =>
    needsCalls(context) ??
    (readerChecks(context.trace, 'invalid-arguments') ? null : 'This format stores arguments already parsed.'),
  check: faultsOf('invalid-arguments'),
};
