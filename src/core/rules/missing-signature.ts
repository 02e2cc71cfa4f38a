import { faultsOf, readerChecks, type Rule } from './rule';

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
  cannotJudge: ({ trace }) =>
    (readerChecks(trace, 'missing-signature') && trace.facts.reasonings > 0) /* TRANSITION */ ||
    trace.facts.saw.signatures.count > 0
      ? null
      : 'The trace replays no signed thinking.',
  *check(context) {
    yield* faultsOf('missing-signature')(context); // TRANSITION
    const { saw } = context.trace.facts;
    for (const { ref, event, isBlank } of saw.signatures.unusual) {
      yield {
        ref,
        event,
        message: `This thinking block has ${isBlank ? 'a blank' : 'no'} signature; Anthropic refuses a history that replays it.`,
      };
    }
  },
};
