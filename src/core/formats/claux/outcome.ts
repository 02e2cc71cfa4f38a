// What a transcript says about the run as a whole: how it ended, and its totals.
import { quote } from '../../display/text';
import { Literal } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import { rolledUpTally } from '../../model/tally';
import { type TraceStatus, USAGE_FIELDS } from '../../model/values';
import type { Node } from '../../source/node';
import { validate } from '../shared/validate';
import { outcomeSchema, toUsage, usageSchema } from './schemas';

const TOTALS = {
  inputTokens: ['input_tokens', 'input tokens'],
  outputTokens: ['output_tokens', 'output tokens'],
  cacheReadTokens: ['cache_read_tokens', 'cache-read tokens'],
  cacheWriteTokens: ['cache_creation_tokens', 'cache-write tokens'],
  costUsd: ['cost_usd', 'cost'],
} as const;

const STATUSES = new Map<unknown, TraceStatus>([
  ['running', 'running'],
  ['completed', 'completed'],
  ['error', 'failed'],
  ['interrupted', 'interrupted'],
]);

export function readOutcome(builder: Builder, outcome: Node, nodes: readonly Node[], rounds: readonly Round[]): void {
  const status = validate(builder, outcome, outcomeSchema, 'outcome')?.status;
  const reason = outcome.at('message');
  const isInterrupted = reason.string?.startsWith('Interrupted') || outcome.at('failure', 'kind').value === 'cancelled';
  const hasFailed = status === 'error' && !isInterrupted;
  builder.turn.stated(STATUSES.get(status === 'error' && isInterrupted ? 'interrupted' : status) ?? 'unknown');

  for (const [position, round] of rounds.entries()) {
    const node = nodes[position];
    // The last round's failure is the run's, which is noted below.
    if (node && round.status === 'failed' && !(hasFailed && round === rounds.at(-1)))
      builder.saw.failure('request', node.at('status'), round, undefined, node.at('failure').string);
  }

  if (!hasFailed) builder.saw.failures.add(null);
  if (status !== 'error') return;
  const content = reason.exists ? reason : new Literal('No reason is recorded.');
  const event = builder.marker(
    outcome,
    hasFailed ? 'error' : 'interruption',
    hasFailed ? 'Run failed' : 'Interrupted',
    content,
  );
  if (hasFailed) builder.saw.failure('run', outcome.at('status'), event, reason.string);
}

export function readTotals(builder: Builder, node: Node, options: { mayExceed: boolean; hasAllRounds: boolean }): void {
  const { trace, thread } = builder;
  const parsed = node.exists && validate(builder, node, usageSchema, 'usage');
  if (!parsed) return;
  const parts = rolledUpTally(thread).usage;
  const usages = trace.rounds.flatMap((round) => round.usage ?? []);
  // A total cost may be an estimate where the provider charged for only some rounds.
  const isComparable = (field: (typeof USAGE_FIELDS)[number]): boolean =>
    usages.every((usage) => usage[field] !== null);
  const mayExceed = options.mayExceed || trace.rounds.some((round) => !round.usage);
  for (const field of options.hasAllRounds ? USAGE_FIELDS.filter(isComparable) : []) {
    const [key, what] = TOTALS[field];
    const sum = parts[field];
    if (sum !== null) builder.claimTotal(node.at(key), { what, sum, mayExceed });
  }
  builder.recordTotals(toUsage(parsed), true);
  trace.usageNotes.add('These are the totals that the transcript states.');

  const costSource = node.at('cost_source').string;
  if (costSource && costSource !== 'provider')
    trace.usageNotes.add(`The transcript marks its cost as ${quote(costSource)}.`);

  // Builds differ in whether input includes the cache, and only a round with less input than cache tells which.
  const isApart = usages.some(({ inputTokens, cacheReadTokens, cacheWriteTokens }) => {
    return inputTokens !== null && inputTokens < (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0);
  });
  if (isApart) trace.traits.cacheAccounting = 'separate';
  else if (parsed.cache_read_tokens)
    trace.usageNotes.add('The transcript does not say whether input includes cached tokens.');
}
