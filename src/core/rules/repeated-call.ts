import { oneLine } from '../display/text';
import type { Rule } from './rule';
import { needsCalls, needsResults, tokenOf } from './support/calls';
import { Loops, REPEATS } from './support/loops';

export const repeatedCall: Rule = {
  id: 'repeated-call',
  severity: 'warning',
  label: 'No call repeats in a loop',
  help: {
    meaning: 'The same call got the same result four or more times running. Tools that poll or wait are left out.',
    cause: 'The model does not understand a result, or the result never reaches it.',
    fix: 'Make the result say what to do next, and have the harness stop a loop after a few turns.',
  },
  cannotJudge: (context) => needsCalls(context) ?? needsResults(context),
  check: ({ keep }) =>
    keep(Loops)
      .all()
      .flatMap(([first, ...repeats]) => {
        const call = repeats[REPEATS - 2];
        if (!first || !call) return [];
        return {
          ref: tokenOf(call),
          event: call,
          message: `${oneLine(call.name, 60)} is called ${repeats.length + 1} times running with the same arguments and the same result, so the agent is probably stuck.`,
          related: [{ ref: tokenOf(first), event: first, message: 'The first of these calls' }],
        };
      }),
};
