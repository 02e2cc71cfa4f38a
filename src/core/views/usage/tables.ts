// Usage by model and by agent.
import { oneLine } from '../../display/text';
import { groupBy } from '../../lists';
import type { Round } from '../../model/events';
import { ownTally } from '../../model/tally';
import type { Trace } from '../../model/trace';
import { addKnown } from '../../model/usage';
import { describeCall } from '../cards';
import type { Inspection } from '../inspection';
import { threadsOf } from '../summary';
import { PriceList } from '../../analysis/usage/prices';
import { type Spend, spendOf } from '../../analysis/usage/spend';
import { capped } from './capped';
import type { AgentRow, Capped, Costing, ModelRow, UsageTables } from './types';

const NAME_CHARS = 80;
const MAX_NAMED = 12;

function tokensOf({ inputTokens, outputTokens }: Spend): number {
  return (inputTokens ?? 0) + (outputTokens ?? 0);
}

function modelRows({ rounds: all }: Trace, prices: PriceList): Capped<ModelRow> {
  const rows = [...groupBy(all, ({ model }) => model)].map(([model, rounds]) => ({
    ...spendOf(rounds, prices),
    name: model === null ? 'Model not recorded' : oneLine(model, NAME_CHARS),
    id: rounds[0].id,
    rounds: rounds.length,
    totalMs: rounds.reduce<number | null>((sum, { durationMs }) => addKnown(sum, durationMs), null),
  }));
  return capped(rows, tokensOf);
}

function agentRows(trace: Trace, prices: PriceList): Capped<AgentRow> {
  const threads = threadsOf(trace);
  if (threads.length === 1) return { rows: [], omitted: 0 };

  const roundsByThread = groupBy(trace.rounds, ({ thread }) => thread);
  const agents = threads.map((thread) => {
    const rounds: Round[] = roundsByThread.get(thread) ?? [];
    const { usage, toolCalls, failedCalls } = ownTally(thread);
    const { estimatedUsd, uncosted, costUsd: roundsUsd } = spendOf(rounds, prices);
    // A total that the file states covers every round, so an estimate on top of it would count them twice.
    const isStated = usage.costUsd !== null && roundsUsd === null;
    const call = thread.call?.subAgent === thread ? thread.call : null;
    const firstRound = rounds[0]?.id ?? null;
    const row: AgentRow = {
      ...usage,
      estimatedUsd: isStated ? null : estimatedUsd,
      uncosted: isStated ? 0 : uncosted,
      name: thread.parent ? oneLine(thread.name, NAME_CHARS) : 'Main agent',
      id: call?.id ?? firstRound,
      choice: thread.parent || firstRound === null ? firstRound : 'main',
      task: '',
      rounds: rounds.length,
      calls: toolCalls,
      failedCalls,
    };
    return { row, call };
  });
  const { rows, omitted } = capped(agents, ({ row }) => tokensOf(row));
  // A task is read from the file, so only for the rows that are kept.
  return {
    rows: rows.map(({ row, call }) =>
      call ? { ...row, task: oneLine(describeCall(call).headline, NAME_CHARS) } : row,
    ),
    omitted,
  };
}

function costingOf({ rounds }: Trace, prices: PriceList): Costing {
  const missing: Costing['missing'] = {};
  const [unpriced, withoutCachePrice] = [new Set<string>(), new Set<string>()];
  let estimatedRounds = 0;
  for (const round of rounds) {
    const estimate = prices.estimate(round);
    if (typeof estimate === 'string') {
      missing[estimate] = (missing[estimate] ?? 0) + 1;
      if (estimate === 'no-price' && round.model) unpriced.add(round.model);
    } else if (estimate) {
      estimatedRounds++;
      if (estimate.lacksCachePrice && round.model) withoutCachePrice.add(round.model);
    }
  }
  const named = (models: Set<string>): string[] => {
    const names = [...models].slice(0, MAX_NAMED).map((model) => oneLine(model, NAME_CHARS));
    return models.size > MAX_NAMED ? [...names, `${models.size - MAX_NAMED} more`] : names;
  };
  return {
    estimatedUsd: spendOf(rounds, prices).estimatedUsd,
    estimatedRounds,
    missing,
    unpricedModels: named(unpriced),
    withoutCachePrice: named(withoutCachePrice),
    mistakes: prices.mistakes.slice(0, MAX_NAMED),
  };
}

export function usageTables({ trace }: Inspection, asked: { prices?: unknown }): UsageTables {
  const prices = new PriceList(asked.prices, trace.traits.cacheAccounting);
  return { models: modelRows(trace, prices), agents: agentRows(trace, prices), costing: costingOf(trace, prices) };
}
