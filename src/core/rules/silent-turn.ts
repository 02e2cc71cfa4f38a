import type { Rule } from './rule';

export const silentTurn: Rule = {
  id: 'silent-turn',
  severity: 'warning',
  label: 'Every turn gets a response',
  help: {
    meaning:
      'A Codex turn is recorded as complete, but has no output and used no tokens. The prompt was never answered.',
    cause: 'The provider or a gateway closed the stream with nothing in it, or the client dropped an error.',
    fix: 'Send the prompt again; if that ends the same way, check the login, the quota and any gateway. In a harness, treat an empty turn as failed.',
  },
  yieldsTo: ['loss'],
  cannotJudge: ({ trace }) =>
    trace.facts.saw.turns.count > 0 ? null : 'This trace does not record where its turns end.',
  check: ({ trace }) =>
    trace.facts.saw.turns.unusual.map(({ ref, event, prompt }) => ({
      ref,
      event,
      message: 'This turn is marked complete, but has no output and used no tokens, so its prompt was never answered.',
      related: [{ ref: prompt.ref, event: prompt, message: 'The prompt' }],
      reach: { from: prompt.id, to: event?.id ?? prompt.id },
    })),
};
