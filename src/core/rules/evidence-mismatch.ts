import { quote } from '../display/text';
import { groupBy } from '../lists';
import { claimsNoValue, type Measurement } from '../model/observations';
import type { Report, Rule } from './rule';

const UNIT_IN_NAME = /_(ms|bytes|count)$/;

function mismatchOf({ ref, event, field, value, state, stateRef, unit, unitRef }: Measurement): Report | [] {
  const name = quote(field);
  const related = [{ ref: stateRef, message: `The state is ${quote(state)}` }];
  if (value !== null && claimsNoValue(state)) {
    const message = `${name} is marked ${state} but has the value ${value}, so one of the two is wrong.`;
    return { ref, event, message, related };
  }
  if (value === null && (state === 'observed' || state === 'derived')) {
    const message = `${name} is marked ${state} but has no value, so it claims evidence that is not there.`;
    return { ref, event, message, related };
  }
  const dueUnit = UNIT_IN_NAME.exec(field)?.[1];
  if (!dueUnit || unit === undefined || unit === dueUnit) return [];
  const message = `${name} has the unit ${quote(unit)} where its name says "${dueUnit}", so its scale is in doubt.`;
  return { ref: unitRef, event, message };
}

export const evidenceMismatch: Rule = {
  id: 'evidence-mismatch',
  severity: 'error',
  label: 'Measurements agree with their evidence',
  help: {
    meaning: 'A measurement is at odds with its own state or unit, or cites a source that the trace does not declare.',
    cause: 'A placeholder was written for a missing value, or a state or unit was not updated with its value.',
    fix: 'Use null exactly when a value is missing or unknown, use the unit of the field, and declare every source.',
  },
  cannotJudge: ({ trace: { facts } }) =>
    facts.saw.measurements.length + facts.saw.citations.count > 0
      ? null
      : 'The trace gives its measurements no evidence states.',
  *check({ trace }) {
    const { measurements, citations } = trace.facts.saw;
    yield* measurements.flatMap(mismatchOf);
    // One missing declaration is one fault, however many events cite it.
    for (const [source, [{ ref, event }]] of groupBy(citations.unusual, (citation) => citation.source)) {
      const message = `The source ${quote(source)} is not among the trace's source_ids, so the citation leads nowhere.`;
      yield { ref, event, message };
    }
  },
};
