import type { ParentLink } from '../../model/lineage';
import type { RuleContext } from '../rule';

/** Agents write a parent up to a few records after its child. */
const LATE_PARENT_BYTES = 64 * 1024;

/** For each record that is missing from a chain of parents, the records that name it. */
export function* gapsOf({ trace, growing }: RuleContext): Iterable<[first: ParentLink, ...ParentLink[]]> {
  for (const { missing } of trace.lineages.filter(({ expectsParents }) => expectsParents)) {
    for (const [first, ...others] of missing.values()) {
      if (first && !(growing && first.ref.file.bytes.size - first.ref.end < LATE_PARENT_BYTES))
        yield [first, ...others];
    }
  }
}
