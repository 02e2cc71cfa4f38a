import type { Rule } from './rule';

export const invalidJson: Rule = {
  id: 'invalid-json',
  severity: 'error',
  label: 'Every record is valid JSON',
  help: {
    meaning:
      'A record is not valid JSON in UTF-8, or is past the limit on size or nesting. The whole records around it are still read.',
    cause:
      'Two writers shared the file, it was copied while being written, or the machine stopped before its data reached the disk.',
    fix: 'Copy the file again once the run has ended. In a writer, append each record with one write, or replace the file by a rename.',
  },
  seesDamage: true,
  survivesGuess: true,
  cannotJudge: () => null,
  *check({ trace, growing }) {
    for (const { kind, at, message } of growing ? trace.damage : [...trace.damage, ...trace.tails.values()]) {
      if (kind === 'syntax')
        yield { ref: at, message: `Invalid JSON: ${message}, so part of the trace can't be read.` };
      else if (kind === 'oversized' || kind === 'deep') yield { ref: at, message: `Not read: ${message}.` };
      else if (kind !== 'truncated')
        yield { ref: at, message: `Invalid JSON: ${message}; other readers may refuse the file.` };
    }
  },
};
