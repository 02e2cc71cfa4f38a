import { ProjectInvariants } from './declared/project';
import { faultsOf, readerChecks, type Rule } from './rule';

export const invalidInvariant: Rule = {
  id: 'invalid-invariant',
  severity: 'error',
  label: 'Declared invariants are well formed',
  help: {
    meaning: 'An invariant or a setting has an unknown name or a wrongly typed value, so it is not checked.',
    cause: 'A typing mistake, a number in quotes, or a broken regular expression.',
    fix: 'Use the name that the message suggests, or correct the value.',
  },
  cannotJudge: ({ trace, config }) =>
    config || readerChecks(trace, 'invalid-invariant') ? null : 'No invariants are declared.',
  check: (context) => [
    ...faultsOf('invalid-invariant')(context),
    ...(context.config?.mistakes ?? []),
    ...context.keep(ProjectInvariants).runaways,
  ],
};
