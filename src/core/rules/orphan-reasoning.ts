import { quote } from '../display/text';
import type { ReplayedReasoning } from '../model/observations';
import type { Rule } from './rule';

function whatFollows({ next }: ReplayedReasoning): string {
  if (!next) return 'nothing follows it';
  if (next.role === undefined) return 'a tool result follows it';
  return next.role === 'assistant'
    ? 'the message after it has lost its id'
    : `a ${quote(next.role)} message follows it`;
}

export const orphanReasoning: Rule = {
  id: 'orphan-reasoning',
  severity: 'warning',
  label: 'Replayed reasoning keeps its item',
  help: {
    meaning:
      'A Responses reasoning item is sent back without the message or call that it came with, which the provider refuses.',
    cause: 'Filtering the history dropped the following item, or its id.',
    fix: 'In a harness, keep or drop it together with its following item, with their ids.',
    repair: 'To get the request through, repair it: the reasoning item is dropped.',
  },
  yieldsTo: ['loss', 'orphan-result'],
  isScriptable: true,
  cannotJudge: ({ trace }) =>
    trace.facts.saw.replayedReasonings.count > 0 ? null : 'The trace replays no reasoning items.',
  check: ({ trace }) =>
    trace.facts.saw.replayedReasonings.unusual.map((reasoning) => ({
      ref: reasoning.ref,
      event: reasoning.event,
      message: `Reasoning item ${quote(reasoning.id)} lacks the item that it came with: ${whatFollows(reasoning)}. The provider will refuse this history.`,
      related: reasoning.next ? [{ ref: reasoning.next.ref, message: 'The next item' }] : [],
      remedy: { kind: 'drop', what: 'the reasoning item', targets: reasoning.event ? [reasoning.event.ref] : [] },
    })),
};
