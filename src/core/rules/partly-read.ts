import { formatCount } from '../display/units';
import type { Rule } from './rule';

const MAX_RELATED = 10;

export const partlyRead: Rule = {
  id: 'partly-read',
  severity: 'info',
  label: 'The whole conversation was understood',
  help: {
    meaning:
      'Some records or blocks look like conversation, calls or usage, but were not understood. They are shown as they are stored, and the totals are lower bounds.',
    cause: 'The producer has changed its format, or the file only resembles a known one.',
    fix: 'Update the extension, or describe the format yourself with Create a Mapping.',
  },
  survivesGuess: true,
  cannotJudge: ({ trace }) => (trace.reading === 'inferred' ? 'The format of this trace was inferred.' : null),
  *check({ trace }) {
    const [first, ...others] = trace.facts.saw.unread;
    if (!first) return;
    const subject =
      others.length > 0 ? `This and ${formatCount(others.length)} more records or blocks look` : 'This looks';
    yield {
      ...first,
      message: `${subject} like conversation, calls or usage, but ${others.length > 0 ? 'were' : 'was'} not understood, so the totals are lower bounds.`,
      related: others.slice(0, MAX_RELATED).map((other) => ({ ...other, message: 'Not understood either' })),
    };
  },
};
