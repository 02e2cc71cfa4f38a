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
    readerChecks(trace, 'provider-error') && recordsResponses(trace)
      ? null
      : 'This trace does not record how its requests ended.',
  check: faultsOf('provider-error'),
};
