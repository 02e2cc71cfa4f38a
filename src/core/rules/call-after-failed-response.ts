import type { Rule } from './rule';
import { hasRun, nameOf, needsCalls, needsResults, recordsEndings, tokenOf } from './support/calls';

export const callAfterFailedResponse: Rule = {
  id: 'call-after-failed-response',
  severity: 'error',
  label: 'Calls of a failed response do not run',
  help: {
    meaning:
      'A tool ran although the response that asked for it failed or was cut off, so its arguments may be incomplete and a retry may run it again.',
    cause: 'The harness starts a tool as soon as its block ends, without waiting for the end of the response.',
    fix: 'Run calls only after the closing event, and answer those of a failed response with "not executed".',
  },
  isScriptable: true,
  cannotJudge: (context) =>
    needsCalls(context) ??
    needsResults(context) ??
    (recordsEndings(context) ? null : 'This trace does not record how its responses ended.'),
  *check({ trace }) {
    for (const round of trace.facts.failedRounds) {
      const [call, ...others] = round.calls.filter(hasRun);
      if (!call) continue;
      const fate = round.status === 'failed' ? 'failed' : 'was cut off';
      yield {
        ref: tokenOf(call),
        event: call,
        message: `${nameOf(call)} ran although the response that asked for it ${fate}; a retry may run it again.`,
        related: [
          { ref: round.ref, event: round, message: `The response that ${fate}` },
          ...others.map((other) => ({ ref: tokenOf(other), event: other, message: `${nameOf(other)} ran too` })),
        ],
      };
    }
  },
};
