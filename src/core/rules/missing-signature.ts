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
    readerChecks(trace, 'missing-signature') && trace.facts.reasonings > 0
      ? null
      : 'The trace replays no signed thinking.',
  check: faultsOf('missing-signature'),
};
