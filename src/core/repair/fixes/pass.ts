import type { Remedy } from '../../model/remedy';
import type { Trace } from '../../model/trace';
import type { Edit } from '../../source/edited';
import type { Ref } from '../../source/node';
import { Fixes } from './fixes';
import { canApply, isForDamage, mendingOf } from './offer';

interface Fault {
  ref: Ref;
  remedy?: Remedy;
}

/** The edits that mend these findings in the trace's own file, and which they mend. Yields wherever it may pause. */
export function* editsFor<F extends Fault>(
  trace: Trace,
  findings: readonly F[],
): Generator<void, { edits: Edit[]; mended: (F & { remedy: Remedy })[] }> {
  const [file] = trace.files;
  const mendable = findings.filter(
    (finding): finding is F & { remedy: Remedy } =>
      finding.ref.file === file && finding.remedy !== undefined && canApply(trace, finding.remedy, finding.ref),
  );
  if (!file || mendable.length === 0) return { edits: [], mended: [] };
  const damage = mendable.filter(({ remedy }) => isForDamage(remedy));
  const fixes = new Fixes(file, mendingOf(trace));
  if (damage.length === 0) yield* fixes.readHistory();
  const mended = [];
  for (const finding of damage.length > 0 ? damage : mendable) {
    if (fixes.add(finding.remedy)) mended.push(finding);
    yield;
  }
  return { edits: fixes.edits(), mended };
}
