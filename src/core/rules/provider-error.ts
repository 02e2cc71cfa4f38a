import { oneLine, quote } from '../display/text';
import type { Rule } from './rule';
import { recordsEndings } from './support/calls';

export const providerError: Rule = {
  id: 'provider-error',
  severity: 'warning',
  label: 'No request fails',
  help: {
    meaning: 'The provider sent an error, or a round or the whole run failed.',
    cause: 'A rate limit, an outage, a context that is too long, or a request that the provider refused.',
    fix: "Read the provider's message. Retry passing faults with a back-off; for a refused request, mend the history that it names.",
  },
  isScriptable: true,
  survivesGuess: true,
  cannotJudge: (context) => (recordsEndings(context) ? null : 'This trace does not record how its requests ended.'),
  *check({ trace }) {
    for (const { ref, event, scope, code, text } of trace.facts.saw.failures.unusual) {
      const subject = event?.kind === 'round' ? `${event.label} ${event.number}` : `The ${scope}`;
      const unexplained =
        event?.kind === 'round' ? ', so its response was not completed.' : ', and no reason is recorded.';
      yield {
        ref,
        event,
        message: `${subject} failed${code ? ` (${oneLine(code, 60)})` : ''}${text ? `: ${quote(text, 200)}` : unexplained}`,
      };
    }
  },
};
