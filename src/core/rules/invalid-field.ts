import { faultsOf, type Rule } from './rule';

export const invalidField: Rule = {
  id: 'invalid-field',
  severity: 'error',
  label: 'Needed fields are present and well typed',
  help: {
    meaning: 'A field that is needed to read a record is missing, or has the wrong type or range.',
    cause: 'The producer changed its format, or the file was edited or converted by hand.',
    fix: 'Correct the field that the message names, or the code that writes it.',
  },
  cannotJudge: () => null,
  check: faultsOf('invalid-field'),
};
