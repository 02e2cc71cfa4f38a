import { quote } from '../display/text';
import type { Rule } from './rule';

export const duplicateEventId: Rule = {
  id: 'duplicate-event-id',
  severity: 'error',
  label: 'Event ids are unique',
  help: {
    meaning: 'Different events have the same id, so a reference to it could mean either.',
    cause: 'Two runs were merged into one file, or a counter started again.',
    fix: 'Give each event its own id, and keep separate runs in separate files.',
  },
  cannotJudge: ({ trace }) =>
    trace.lineages.length + trace.facts.saw.ids.count > 0 ? null : 'The records have no ids of their own.',
  *check({ trace }) {
    for (const { ref, event, id, noun, first } of trace.facts.saw.ids.unusual) {
      const message = `The id ${quote(id)} is also that of a different ${noun}, so a reference to it could mean either.`;
      yield { ref, event, message, related: [{ ref: first, message: `The first ${noun} with this id` }] };
    }
  },
};
