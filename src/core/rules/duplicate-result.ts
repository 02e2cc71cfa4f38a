import type { Related } from '../model/facts';
import type { Rule } from './rule';
import { intendedCalls, nameOf, needsResultIds, tokenOf } from './support/calls';

export const duplicateResult: Rule = {
  id: 'duplicate-result',
  severity: 'error',
  label: 'No call gets two results',
  help: {
    meaning: 'A tool call gets a second result. Providers refuse such a history.',
    cause: 'A cancellation and the real result were both recorded, or a retry appended its results again.',
    fix: 'In a harness, ignore a result that arrives after its call was closed.',
    repair: 'To get the session back, repair it: the second result is dropped.',
  },
  isScriptable: true,
  yieldsTo: ['loss'],
  cannotJudge: needsResultIds,
  *check({ trace }) {
    if (trace.facts.duplicateResults.length === 0) return;
    const intended = intendedCalls(trace);
    for (const { result, idRef, call } of trace.facts.duplicateResults) {
      const starved = intended.get(result);
      const related: Related[] = [{ ref: call.resultRef ?? call.ref, event: call, message: 'The first result' }];
      if (starved) related.push({ ref: tokenOf(starved), event: starved, message: nameOf(starved) });
      const aside = starved ? `, while ${nameOf(starved)} gets none` : '';
      yield {
        ref: idRef,
        event: result,
        related,
        message: `${nameOf(call)} gets a second result${aside}; the provider will refuse this history.`,
        reach: { from: call.id, to: result.id },
        remedy: { kind: 'drop', what: 'the second result', targets: [result.ref] },
      };
    }
  },
};
