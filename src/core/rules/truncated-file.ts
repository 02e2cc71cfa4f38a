import type { Rule } from './rule';

export const truncatedFile: Rule = {
  id: 'truncated-file',
  severity: 'warning',
  label: 'The file ends after a whole record',
  help: {
    meaning: 'The file ends in the middle of a record or of its compressed data, and is not growing.',
    cause: 'The writer was killed, the disk filled up, or a copy or download stopped early.',
    fix: 'Get the whole file again. If the run is still going, check it once it has ended.',
  },
  seesDamage: true,
  survivesGuess: true,
  cannotJudge: ({ growing }) => (growing ? 'The file is still growing.' : null),
  *check({ trace, growing }) {
    for (const { kind, at, message } of growing ? trace.damage : [...trace.damage, ...trace.tails.values()]) {
      if (kind === 'truncated')
        yield {
          ref: at,
          message: `${message.replace(/^t/, 'T')}, so the rest of the trace is missing.`,
        };
    }
  },
};
