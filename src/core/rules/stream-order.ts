import { faultsOf, type Rule } from './rule';

export const streamOrder: Rule = {
  id: 'stream-order',
  severity: 'error',
  label: 'Stream events come in order',
  help: {
    meaning:
      'A stream event comes where the protocol does not allow it: for a block that is not open, inside another message, or after a gap.',
    cause: 'A retry was spliced into the same stream, or a proxy dropped or reordered events.',
    fix: 'Start a fresh buffer for each attempt, and pass events on in the order in which they arrive.',
  },
  yieldsTo: ['loss'],
  isScriptable: true,
  cannotJudge: ({ trace }) => (trace.facts.streams > 0 ? null : 'The trace holds no response stream.'),
  check: faultsOf('stream-order'),
};
