import { quote } from '../display/text';
import type { Rule } from './rule';

export const fragmentsMismatch: Rule = {
  id: 'fragments-mismatch',
  severity: 'warning',
  label: 'Fragments add up to the stored text',
  help: {
    meaning: 'The streamed fragments of a text do not add up to the whole text that is stored with them.',
    cause: 'A fragment was dropped, repeated or reordered between the provider and the log.',
    fix: 'Look at the code that collects the stream, and at any proxy on the way.',
  },
  yieldsTo: ['loss', 'stream-order', 'stream-incomplete'],
  isScriptable: true,
  cannotJudge: ({ trace }) =>
    trace.facts.saw.textCopies.count > 0 ? null : 'This trace does not store a text both whole and in fragments.',
  *check({ trace }) {
    for (const { ref, event, offset, rest } of trace.facts.saw.textCopies.unusual) {
      const there = rest ? `reads ${quote(rest, 30)}` : 'ends';
      yield {
        ref,
        event,
        message: `The fragments stop adding up to the stored text at character ${offset + 1}, where it ${there}; some were lost, repeated or changed.`,
      };
    }
  },
};
