import { quote } from '../display/text';
import type { Rule } from './rule';

export const parentCycle: Rule = {
  id: 'parent-cycle',
  severity: 'error',
  label: 'Parents form no loop',
  help: {
    meaning: 'Following parent ids leads back to the same record. Every event is still shown, in file order.',
    cause: 'An id was used again, or parents were rewritten when a session was resumed or merged.',
    fix: 'In a writer, name only an earlier record as a parent.',
    repair: 'To get the session back, repair it: the record that points ahead is linked to the one before it.',
  },
  cannotJudge: ({ trace }) => (trace.lineages.some(({ links }) => links > 0) ? null : 'The records name no parents.'),
  check: ({ trace }) =>
    trace.lineages
      .flatMap(({ cycles }) => cycles)
      .map(({ id, parentId, ref }) => ({
        ref,
        remedy: { kind: 'relink', parent: ref },
        message:
          id === parentId
            ? `Record ${quote(id)} is its own parent, so its chain has no start.`
            : `Parent ${quote(parentId)} descends from this record, ${quote(id)}, so the chain is a loop with no start.`,
      })),
};
