import type { Thread } from '../model/events';
import type { Ref } from '../source/node';
import { type Breach, droppingAll } from './demands/demand';
import type { History } from './demands/history';
import { partsIn } from './demands/messages';
import { isForeign } from './demands/providers';
import type { Rule } from './rule';

export function unsignedThinking({ messages }: History): Breach[] {
  const own = messages.filter(({ model }) => !isForeign(model));
  const unsigned = partsIn(own, 'thinking').filter(({ isSigned }) => !isSigned);
  return droppingAll(unsigned, 'This thinking block has no signature', 'the unsigned thinking');
}

export const missingSignature: Rule = {
  id: 'missing-signature',
  severity: 'warning',
  label: 'Replayed thinking keeps its signature',
  help: {
    meaning: 'An Anthropic thinking block is sent back without its signature, which the provider refuses.',
    cause: 'The harness ignored the signature delta, or kept only the text of the block.',
    fix: 'In a harness, store and replay thinking blocks unchanged, or leave them out.',
    repair: 'A repair drops the block.',
  },
  isScriptable: true,
  cannotJudge: ({ trace }) => (trace.facts.saw.signatures.count > 0 ? null : 'The trace replays no signed thinking.'),
  *check({ trace }) {
    const reported = new Map<Thread, Ref[]>();
    for (const { ref, block, event, isBlank, loggedIn } of trace.facts.saw.signatures.unusual) {
      const targets = [block];
      if (loggedIn) {
        const { thread, number } = loggedIn;
        // Only a later request replays it. A log that was scrubbed, or came through a gateway, lacks every signature.
        if (reported.get(thread)?.push(block) || number === thread.tally.rounds) continue;
        reported.set(thread, targets);
      }
      const lack = isBlank ? 'a blank signature' : 'no signature';
      yield {
        ref,
        event,
        message: `This thinking block has ${lack}; Anthropic refuses a history that replays it.`,
        remedy: { kind: 'drop', what: 'the unsigned thinking', targets },
      };
    }
  },
};
