import { quote } from '../display/text';
import type { Rule } from './rule';
import { gapsOf } from './support/gaps';
import { cutsHistory, HISTORY_IS_LOST } from './support/lost-history';

const MAX_RELATED = 10;

export const missingParent: Rule = {
  id: 'missing-parent',
  severity: 'warning',
  label: 'Every parent id names a record',
  help: {
    meaning:
      'A record names a parent that is not in the file. It is an error where the format promises a closed set of events.',
    cause: 'A line was lost or deleted, or the file was cut out of a longer one.',
    fix: 'Restore the missing record if you have it.',
    repair:
      'Otherwise repair the session: the child is linked to the record before it, which brings the earlier history back.',
  },
  yieldsTo: ['loss', 'orphan-result', 'unanswered-call', 'duplicate-event-id'],
  cannotJudge({ trace, growing }) {
    if (!trace.lineages.some(({ links, expectsParents }) => expectsParents && links > 0))
      return 'The records name no parents that must be in the file.';
    return growing && trace.lineages.some(({ missing }) => missing.size > 0) ? 'A parent may yet be written.' : null;
  },
  *check(context) {
    for (const links of gapsOf(context)) {
      const [{ ref, parentId }, ...others] = links;
      const loss = links.some((link) => cutsHistory(context, link)) ? ` ${HISTORY_IS_LOST}` : '';
      yield {
        ref,
        missingId: parentId,
        severity: context.trace.traits.closedLineage ? 'error' : undefined,
        message: `Parent ${quote(parentId)} names no record of this file, so something before this one is missing.${loss}`,
        remedy: { kind: 'relink', parent: ref },
        related: others.slice(0, MAX_RELATED).map((other) => ({ ref: other.ref, message: 'Names the same parent' })),
      };
    }
  },
};
