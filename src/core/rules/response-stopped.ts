import { quote } from '../display/text';
import type { Stop } from '../model/observations';
import { roundAround, Stretches } from './causes/reach';
import type { Rule } from './rule';

function causeOf({ reason, word = '' }: Stop): string | null {
  if (reason === 'refusal') return /refus/i.test(word) ? 'a refusal' : "the provider's content filter";
  if (/time.?out/i.test(word)) return 'a timeout';
  return reason === 'failed' ? 'an error' : null;
}

export const responseStopped: Rule = {
  id: 'response-stopped',
  severity: 'warning',
  label: 'No response is stopped by the provider',
  help: {
    meaning:
      'The provider ended a response early, for its content filter, a refusal, a timeout or output that failed its schema, and sent no error.',
    cause: 'Something in the prompt or in a result set off a filter, or the server gave up.',
    fix: 'Rewind and reword the prompt, or try another model. In a harness, read the stop reason, and do not take such a response for an answer.',
  },
  isScriptable: true,
  cannotJudge: ({ trace }) =>
    trace.facts.saw.stops.count > 0 ? null : 'This trace does not record why a response stopped.',
  *check({ trace }) {
    const { stops, failures } = trace.facts.saw;
    const failed = new Stretches(
      failures.unusual.flatMap(({ event }) => (event ? { from: event.id, to: event.id } : [])),
    );
    for (const stop of stops.unusual) {
      const { ref, event, round, word } = stop;
      const cause = causeOf(stop);
      if (!cause || round.status === 'retried') continue;
      // An error that came with the stop tells of it already.
      if (failed.touches({ from: round.id, to: roundAround(trace, round.id).to })) continue;
      yield {
        ref,
        event,
        message: `${round.label} ${round.number} was stopped by ${cause}${word ? ` (${quote(word)})` : ''}, so it is no finished answer.`,
      };
    }
  },
};
