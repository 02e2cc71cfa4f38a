import type { Thread } from '../model/events';
import type { Rule } from './rule';

export const missingSignature: Rule = {
  id: 'missing-signature',
  severity: 'warning',
  label: 'Replayed thinking keeps its signature',
  help: {
    meaning: 'An Anthropic thinking block is sent back without its signature, which the provider refuses.',
    cause: 'The harness ignored the signature delta, or kept only the text of the block.',
    fix: 'Store and replay thinking blocks unchanged, or leave them out.',
  },
  isScriptable: true,
  cannotJudge: ({ trace }) => (trace.facts.saw.signatures.count > 0 ? null : 'The trace replays no signed thinking.'),
  *check({ trace }) {
    const reported = new Set<Thread>();
    for (const { ref, event, isBlank, loggedIn } of trace.facts.saw.signatures.unusual) {
      if (loggedIn) {
        const { thread, number } = loggedIn;
        // Only a later request replays it. A log that was scrubbed, or came through a gateway, lacks every signature.
        if (number === thread.tally.rounds || reported.has(thread)) continue;
        reported.add(thread);
      }
      const lack = isBlank ? 'a blank signature' : 'no signature';
      yield { ref, event, message: `This thinking block has ${lack}; Anthropic refuses a history that replays it.` };
    }
  },
};
