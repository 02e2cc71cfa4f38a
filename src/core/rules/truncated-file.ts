import type { Rule } from './rule';

export const truncatedFile: Rule = {
  id: 'truncated-file',
  severity: 'warning',
  label: 'The file ends after a whole record',
  help: {
    meaning: 'The file ends in the middle of a record or of its compressed data, and is not growing.',
    cause: 'The writer was killed, the disk filled up, or a copy or download stopped early.',
    fix: 'Get the whole file again, or wait for the run to end.',
    repair: 'If its agent has died, repair the session: the half record is dropped.',
  },
  seesDamage: true,
  survivesGuess: true,
  cannotJudge: ({ growing }) => (growing ? 'The file is still growing.' : null),
  *check({ trace, growing }) {
    for (const { kind, at, extent, message } of growing ? trace.damage : [...trace.damage, ...trace.tails.values()]) {
      if (kind === 'truncated')
        yield {
          ref: at,
          message: `${message.replace(/^t/, 'T')}, so the rest of the trace is missing.`,
          // Compressed data may be cut off after a whole record.
          remedy:
            extent.file.compressed && extent.end - extent.start === 1 ? undefined : { kind: 'drop-damage', extent },
        };
    }
  },
};
