import { quote } from '../display/text';
import type { StopReason } from '../model/values';
import type { Rule } from './rule';

const LIMITS: Partial<Record<StopReason, string>> = {
  'token-limit': 'the output token limit',
  'context-limit': 'the end of the context window',
};

export const outputTruncated: Rule = {
  id: 'output-truncated',
  severity: 'warning',
  label: 'No response stops at the token limit',
  help: {
    meaning:
      'A response stopped because it reached the output token limit, so its text or its last call is incomplete.',
    cause: 'The limit is too low for the task, or reasoning used most of it.',
    fix: 'Raise the limit, or ask for the work in smaller parts. Do not run a call that was cut.',
  },
  isScriptable: true,
  cannotJudge: ({ trace }) =>
    trace.facts.saw.stops.count > 0 ? null : 'This trace does not record why a response stopped.',
  *check({ trace }) {
    for (const { ref, event, round, reason, word } of trace.facts.saw.stops.unusual) {
      const limit = LIMITS[reason];
      if (!limit) continue;
      const message = `${round.label} ${round.number} stopped at ${limit}${word ? ` (${quote(word)})` : ''}, so its last block is incomplete.`;
      yield { ref, event, message };
    }
  },
};
