import { closest } from 'fastest-levenshtein';
import { quote } from '../display/text';
import type { Misdeclared } from '../model/script';
import { ProjectInvariants } from './declared/project';
import type { Report, Rule } from './rule';

function reportOf(mistake: Misdeclared): Report {
  const { ref, event, name } = mistake;
  const fault =
    'known' in mistake
      ? `${quote(name)} is not an invariant; did you mean "${closest(name, mistake.known)}"?`
      : `${name} must be ${mistake.expected}, not ${mistake.found}.`;
  return { ref, event, message: `${fault} The runner skips it in silence, so it can never fail.` };
}

export const invalidInvariant: Rule = {
  id: 'invalid-invariant',
  severity: 'error',
  label: 'Declared invariants are well formed',
  help: {
    meaning: 'An invariant or a setting has an unknown name or a wrongly typed value, so it is not checked.',
    cause: 'A typing mistake, a number in quotes, or a broken regular expression.',
    fix: 'Use the name that the message suggests, or correct the value.',
  },
  survivesGuess: true,
  cannotJudge: ({ trace, config }) => (config || trace.script ? null : 'No invariants are declared.'),
  check: (context) => [
    ...(context.trace.script?.misdeclared.map(reportOf) ?? []),
    ...(context.config?.mistakes ?? []),
    ...context.keep(ProjectInvariants).runaways,
  ],
};
