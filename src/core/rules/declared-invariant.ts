import { ProjectInvariants } from './declared/project';
import type { Rule } from './rule';
import { judgeExpectations } from './declared/expectations';

export const declaredInvariant: Rule = {
  id: 'declared-invariant',
  severity: 'error',
  label: 'Declared invariants hold',
  help: {
    meaning: 'The run breaks an invariant that the project or a conformance case declares.',
    cause: 'The agent did something that the declaration rules out, or left out something that it asks for.',
    fix: 'Follow the link to the declaration, and change either the agent or the invariant.',
  },
  cannotJudge: () => 'No invariants are declared.',
  prepare: ({ keep }) => keep(ProjectInvariants).catchUp(),
  declared: (context) => [...judgeExpectations(context.trace), ...context.keep(ProjectInvariants).judge(context)],
  check: () => [],
};
