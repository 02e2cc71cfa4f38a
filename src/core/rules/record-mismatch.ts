import { quote } from '../display/text';
import type { CallCopies } from '../model/observations';
import type { Trace } from '../model/trace';
import type { Report, Rule } from './rule';
import { lossesOf } from './causes/causes';
import { EVERYWHERE } from './causes/reach';

function reportOf({ ref, call, list, difference }: CallCopies, trace: Trace): Report {
  const subject = `${quote(call.name)} call ${quote(call.callId ?? '')}`;
  if (typeof difference === 'object') {
    const message = `${subject} has another "${difference.field}" in ${list} than in the messages, so one of the two copies is wrong.`;
    return { ref, event: call, message, related: [{ ref: difference.other, message: 'The copy in the messages' }] };
  }
  const message =
    difference === 'not-listed'
      ? `${subject} has a result but no entry in ${list}, so its times are unknown.`
      : `${subject} is in ${list}, but no message asks for it.`;
  // Copies lie far apart, so one that is missing may have been in any lost record.
  return { ref, event: call, message, reach: lossesOf(trace).length > 0 ? EVERYWHERE : undefined };
}

export const recordMismatch: Rule = {
  id: 'record-mismatch',
  severity: 'error',
  label: 'The copies of a call agree',
  help: {
    meaning: 'The trace stores a call twice, and the copies disagree or one is missing.',
    cause: 'One copy was changed after the other was written: by truncation, redaction or an edit.',
    fix: 'Write both copies from the same value, and apply any later change to both.',
  },
  yieldsTo: ['loss', 'duplicate-call-id'],
  cannotJudge: ({ trace }) => (trace.facts.saw.callCopies.count > 0 ? null : 'This trace stores no call twice.'),
  check({ trace }) {
    const { orphans, saw } = trace.facts;
    const { unusual } = saw.callCopies;
    // A result without its call, or a call without its entry, already tells of the same loss as an entry left over.
    const orphanIds = new Set<string | null>([...orphans.values()].map(({ callId }) => callId));
    const leftOver = unusual
      .filter(({ difference, call }) => difference === 'only-listed' && !orphanIds.has(call.callId))
      .slice(unusual.filter(({ difference }) => difference === 'not-listed').length);
    const others = unusual.filter(({ difference }) => difference !== 'only-listed');
    return [...others, ...leftOver].map((copies) => reportOf(copies, trace));
  },
};
