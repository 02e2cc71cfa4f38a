import type { Rule } from './rule';
import { hasRun, nameOf, needsCalls, needsResults } from './support/calls';

export const truncatedCallRan: Rule = {
  id: 'truncated-call-ran',
  severity: 'warning',
  label: 'A call that was cut does not run',
  help: {
    meaning:
      'The last call of a response that stopped at the token limit was run, although its arguments may be incomplete.',
    cause: 'The harness completes broken JSON as best it can, and does not look at the stop reason.',
    fix: 'Look at what the tool wrote or ran: a file may be cut short. In a harness, answer such a call with "not executed".',
  },
  isScriptable: true,
  cannotJudge: (context) =>
    needsCalls(context) ??
    needsResults(context) ??
    (context.trace.facts.saw.stops.count > 0 ? null : 'This trace does not record why a response stopped.'),
  *check({ trace }) {
    for (const { ref, event, round, reason } of trace.facts.saw.stops.unusual) {
      const call = round.calls.findLast(({ extra }) => !extra?.uncounted);
      if ((reason !== 'token-limit' && reason !== 'context-limit') || !call?.resultRef) continue;
      // A tool that rejects the arguments has not run, and a text after the call shows that the call was whole.
      const after = trace.events[call.id + 1];
      if (call.status !== 'ok' || !hasRun(call) || after?.kind === 'text' || after?.kind === 'reasoning') continue;
      yield {
        ref: call.resultRef,
        event: call,
        message: `${nameOf(call)} ran although its response stopped at the token limit, so its arguments may have been cut short.`,
        related: [{ ref, event, message: 'The response stopped here' }],
      };
    }
  },
};
