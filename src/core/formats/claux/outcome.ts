// What a transcript says about the run as a whole: how it ended, and its totals.
import { quote } from '../../display/text';
import { Literal } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import { rolledUpTally } from '../../model/tally';
import type { Node } from '../../source/node';
import { validate } from '../shared/validate';
import { outcomeSchema, USAGE, usageIn } from './schemas';

export function readOutcome(builder: Builder, outcome: Node, nodes: readonly Node[], rounds: readonly Round[]): void {
  const status = validate(builder, outcome, outcomeSchema, 'outcome')?.status;
  const reason = outcome.at('message');
  const kind = outcome.at('failure', 'kind').string;
  const isInterrupted = kind === 'cancelled' || reason.string?.startsWith('Interrupted');
  const hasFailed = status === 'error' && !isInterrupted;
  if (status === 'error') builder.turn.stated(hasFailed ? 'failed' : 'interrupted');
  else builder.turn.stated(status === 'running' || status === 'completed' ? status : 'unknown');

  for (const [position, round] of rounds.entries()) {
    const node = nodes[position];
    // The last round's failure is the run's, which is noted below.
    if (node && round.status === 'failed' && !(hasFailed && round === rounds.at(-1)))
      builder.saw.failure('request', node.at('status'), round, undefined, node.at('failure').string);
  }

  if (!hasFailed) builder.saw.failures.add(null);
  if (status !== 'error') return;
  const content = reason.exists ? reason : new Literal('No reason is recorded.');
  if (!hasFailed) builder.marker(outcome, 'interruption', 'Interrupted', content);
  else
    builder.saw.failure(
      'run',
      outcome.at('status'),
      builder.marker(outcome, 'error', 'Run failed', content),
      reason.string,
      kind,
    );
}

export function readTotals(builder: Builder, node: Node, options: { mayExceed: boolean; hasAllRounds: boolean }): void {
  const { trace, thread } = builder;
  const totals = usageIn(builder, node);
  if (!totals) return;
  const parts = rolledUpTally(thread).usage;
  const usages = trace.rounds.flatMap((round) => round.usage ?? []);
  const mayExceed = options.mayExceed || trace.rounds.some((round) => !round.usage);
  for (const { field, key, what } of options.hasAllRounds ? USAGE : []) {
    const sum = parts[field];
    // A total cost may be an estimate where the provider charged for only some rounds.
    if (sum !== null && usages.every((usage) => usage[field] !== null))
      builder.claimTotal(node.at(key), { what, sum, mayExceed });
  }
  builder.recordTotals(totals, true);
  trace.usageNotes.add('These are the totals that the transcript states.');

  const costSource = node.at('cost_source').string;
  if (costSource && costSource !== 'provider')
    trace.usageNotes.add(`The transcript marks its cost as ${quote(costSource)}.`);

  if (costSource === 'incomplete' && parts.costUsd !== null)
    trace.usageNotes.add('Some requests have no price, so the cost is that of the others.');

  // Builds differ in whether input includes the cache, and say so nowhere. Those that count rounds or name
  // the cost's source keep it apart, as must one that wrote a round with less input than cache.
  const isApart = usages.some(
    (each) => (each.inputTokens ?? Infinity) < (each.cacheReadTokens ?? 0) + (each.cacheWriteTokens ?? 0),
  );
  if (isApart || node.at('rounds').exists || costSource) trace.traits.cacheAccounting = 'separate';
  else if (totals.cacheReadTokens)
    trace.usageNotes.add('The transcript does not say whether input includes cached tokens.');
}
