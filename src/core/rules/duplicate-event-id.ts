import { isDeepStrictEqual } from 'node:util';
import { quote } from '../display/text';
import type { Remedy } from '../model/remedy';
import type { Ref } from '../source/node';
import type { Rule } from './rule';
import { holderOf } from './support/holder';

/** An item's id is the provider's, so no new one can be made up. */
function remedyForItem(id: Ref, firstId: Ref): Remedy {
  return isDeepStrictEqual(id.file.read(holderOf(id)), firstId.file.read(holderOf(firstId)))
    ? { kind: 'drop', what: 'the repeated item', targets: [holderOf(id)] }
    : { kind: 'drop', what: 'the repeated id', targets: [id] };
}

export const duplicateEventId: Rule = {
  id: 'duplicate-event-id',
  severity: 'error',
  label: 'Event ids are unique',
  help: {
    meaning: 'Different events have the same id, so a reference to it could mean either.',
    cause: 'Two runs were merged into one file, or a counter started again.',
    fix: 'In a writer, keep separate runs in separate files.',
    repair: 'To get the session back, repair it: the later record gets an id of its own.',
  },
  cannotJudge: ({ trace }) =>
    trace.lineages.length + trace.facts.saw.ids.count > 0 ? null : 'The records have no ids of their own.',
  *check({ trace }) {
    for (const { ref, event, id, noun, first } of trace.facts.saw.ids.unusual) {
      const message = `The id ${quote(id)} is also that of a different ${noun}, so a reference to it could mean either.`;
      const related = [{ ref: first, message: `The first ${noun} with this id` }];
      yield {
        ref,
        event,
        message,
        related,
        remedy: noun === 'item' ? remedyForItem(ref, first) : { kind: 'renew-id', id: ref },
      };
    }
  },
};
