import { oneLine } from '../display/text';
import type { BadField } from '../model/observations';
import type { Rule } from './rule';

function messageOf({ holder, field, found, expected, refusedBy, isMisplaced }: BadField): string {
  const subject = field ? `"${oneLine(field)}" of this ${holder}` : `The ${holder}`;
  const misfit = found === null ? 'is missing' : `is ${found}, but must be ${expected}`;
  const fault = isMisplaced ? `belongs ${expected}` : misfit;
  if (refusedBy) return `${subject} ${fault}; ${refusedBy} will refuse it.`;
  return `${subject} ${fault}${found === null ? `, so the ${field ? holder : 'trace'} can't be read in full` : ''}.`;
}

export const invalidField: Rule = {
  id: 'invalid-field',
  severity: 'error',
  label: 'Needed fields are present and well typed',
  help: {
    meaning: 'A field that is needed to read a record is missing, or has the wrong type or range.',
    cause: 'The producer changed its format, or the file was edited or converted by hand.',
    fix: 'Correct the field that the message names, or the code that writes it.',
  },
  yieldsTo: ['unread'],
  cannotJudge: () => null,
  *check({ trace }) {
    const { saw } = trace.facts;
    for (const { ref, event, where, cause } of saw.readerErrors)
      yield { ref, event, message: `The reader failed ${where}: ${cause}.` };
    for (const bad of saw.badFields) {
      yield {
        ref: bad.ref,
        event: bad.event,
        message: messageOf(bad),
        severity: bad.isTolerated ? 'warning' : undefined,
        related: bad.repeats?.map((ref) => ({ ref, message: 'The same again' })),
      };
    }
  },
};
