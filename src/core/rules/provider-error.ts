import { oneLine, quote } from '../display/text';
import { faultsOf, readerChecks, type Rule } from './rule';
import { recordsResponses } from './support/responses';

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
  cannotJudge: ({ trace }) =>
    (readerChecks(trace, 'provider-error') && recordsResponses(trace)) /* TRANSITION */ ||
    trace.facts.saw.stops.count + trace.facts.saw.failures.count > 0
      ? null
      : 'This trace does not record how its requests ended.',
  *check(context) {
    yield* faultsOf('provider-error')(context); // TRANSITION
    const { saw } = context.trace.facts;
    for (const { ref, event, scope, code, text } of saw.failures.unusual) {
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
