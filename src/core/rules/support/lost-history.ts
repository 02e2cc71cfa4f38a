// A lost record also cuts the chain of parents, and the finding that explains the loss must say what that costs.
import { EventLocator, type Reach, roundAround } from '../causes/reach';
import type { Report, RuleContext } from '../rule';
import type { ParentLink } from '../../model/lineage';
import { gapsOf } from './gaps';

export const HISTORY_IS_LOST =
  'The chain of parents breaks here, so the history before it is lost when the session is resumed.';

/** Whether an agent that follows parents back from the end of its log stops at this link. */
export function cutsHistory({ trace }: RuleContext, { id, ref }: ParentLink): boolean {
  const isOwn = trace.traits.resumesByParents === true && ref.file === trace.files[0];
  return isOwn && trace.lineages[0]?.isRootOfLatest(id) === true;
}

/** Adds the loss to the report that is nearest to the gap, if that is near enough to explain it. */
export function withLostHistory(
  context: RuleContext,
  reports: Report[],
  reachOf: (report: Report) => Reach | undefined = ({ reach }) => reach,
): Report[] {
  const gap = reports.length > 0 && [...gapsOf(context)].flat().find((link) => cutsHistory(context, link));
  if (!gap) return reports;
  const { from, to } = roundAround(context.trace, context.keep(EventLocator).idAt(gap.ref));
  const distanceOf = ({ ref }: Report): number => Math.abs(ref.start - gap.ref.start);
  const [cause] = reports
    .filter((report) => {
      const reach = report.ref.file === gap.ref.file ? reachOf(report) : undefined;
      return reach && reach.from <= to && reach.to >= from;
    })
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  if (!cause) return reports;
  cause.message += ` ${HISTORY_IS_LOST}`;
  if (!cause.related?.some(({ ref }) => ref === gap.ref))
    cause.related = [
      ...(cause.related ?? []),
      { ref: gap.ref, message: 'This names the missing record as its parent' },
    ];
  return reports;
}
