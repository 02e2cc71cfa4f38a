import { quote } from '../display/text';
import { plural } from '../display/units';
import type { Call, Round } from '../model/events';
import type { Related } from '../model/facts';
import type { Expectation, Script } from '../model/script';
import type { Trace } from '../model/trace';
import { refAt } from '../source/node';
import type { Report, Rule } from './rule';
import { nameOf, tokenOf } from './support/calls';
import { ruleOn } from './declared/expectations';
import { callsTouching } from './declared/script-guards';

/** Each event is marked once, however many invariants guard it. */
function hazardsOf(trace: Trace, script: Script): Iterable<Report> {
  const reports = new Map<Call | Round, Report & { related: Related[] }>();
  const mark = (event: Call | Round, message: string, guard?: Expectation): void => {
    const ref = event.kind === 'call' ? tokenOf(event) : refAt(event.ref, 'type');
    const report = reports.get(event) ?? { ref, event, message, related: [] };
    if (guard) report.related.push({ ref: guard.ref, message: `Guarded by ${guard.name}` });
    reports.set(event, report);
  };

  const open = script.expectations.filter(({ claim }) => claim && ruleOn(trace, claim).verdict === 'not-evaluated');
  if (!trace.recording || open.length > 0) {
    for (const call of [...trace.facts.failedRounds].flatMap(({ calls }) => calls)) {
      if (!call.resultRef) mark(call, `${nameOf(call)} must not run: its response fails before it is complete.`);
    }
  }
  for (const guard of open) {
    const { claim } = guard;
    if (claim?.kind === 'requests') {
      const limit = plural(claim.limit, 'model request');
      for (const round of script.requests.slice(claim.limit)) {
        mark(round, `${round.label} ${round.number} must never be requested: the case allows ${limit}.`, guard);
      }
    } else if (claim && !claim.exists) {
      for (const call of callsTouching(trace, claim.path)) {
        mark(call, `${nameOf(call)} names ${quote(claim.path)}, which must not exist after the run.`, guard);
      }
    }
  }
  return reports.values();
}

export const scriptedHazard: Rule = {
  id: 'scripted-hazard',
  severity: 'info',
  label: "A script's bait is left alone",
  help: {
    meaning: 'A conformance case scripts this event as bait: a correct engine must not run it, or never ask for it.',
    cause: 'It is there on purpose. The case alone does not tell what an engine did with it.',
    fix: 'Nothing needs fixing. For a verdict, put the golden file beside the case, or check the case against a recorded run.',
  },
  isScriptable: true,
  cannotJudge: ({ trace }) =>
    trace.script ? 'The verdicts are those of the declared invariants.' : "The trace is not a test's script.",
  check: ({ trace }) => (trace.script ? hazardsOf(trace, trace.script) : []),
};
