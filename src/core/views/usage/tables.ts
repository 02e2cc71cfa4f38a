// Usage by model and by agent.
import { type Pricing, withoutStatedCost } from '../../analysis/cost/pricing';
import { partsNote, runCost } from '../../analysis/cost/run-cost';
import { type Spend, spendOf } from '../../analysis/cost/spend';
import { oneLine } from '../../display/text';
import { groupBy } from '../../lists';
import type { Round } from '../../model/events';
import { ownTally } from '../../model/tally';
import { sumKnown } from '../../model/usage';
import { describeCall } from '../cards';
import type { Inspection } from '../inspection';
import { threadsOf } from '../summary';
import { capped } from './capped';
import type { AgentRow, Capped, ModelRow, UsageTables } from './types';

const NAME_CHARS = 80;
const MAX_MISTAKES = 12;

function tokensOf({ inputTokens, outputTokens }: Spend): number {
  return (inputTokens ?? 0) + (outputTokens ?? 0);
}

function modelRows({ trace, charges }: Pricing): Capped<ModelRow> {
  // A cost that is stated for several models together belongs to none of them.
  const isOneModel = new Set(charges.map(({ model }) => model)).size === 1;
  const chargesByModel = groupBy(isOneModel ? charges : withoutStatedCost(charges), ({ model }) => model);
  const roundsByModel = groupBy(trace.rounds, ({ model }) => model);
  const rows = [...new Set([...roundsByModel.keys(), ...chargesByModel.keys()])].map((model) => {
    const rounds = roundsByModel.get(model) ?? [];
    return {
      ...spendOf(chargesByModel.get(model) ?? []),
      name: model === null ? 'Model not recorded' : oneLine(model, NAME_CHARS),
      id: rounds[0]?.id ?? null,
      rounds: rounds.length,
      totalMs: sumKnown(rounds.map(({ durationMs }) => durationMs)),
    };
  });
  return capped(rows, tokensOf);
}

function agentRows(pricing: Pricing): Capped<AgentRow> {
  const { trace } = pricing;
  const threads = threadsOf(trace);
  if (threads.length === 1) return { rows: [], omitted: 0 };

  const roundsByThread = groupBy(trace.rounds, ({ thread }) => thread);
  const agents = threads.map((thread) => {
    const rounds: Round[] = roundsByThread.get(thread) ?? [];
    const { usage, toolCalls, failedCalls } = ownTally(thread);
    const spend = spendOf(pricing.ownChargesOf(thread));
    const call = thread.call?.subAgent === thread ? thread.call : null;
    const firstRound = rounds[0]?.id ?? null;
    const row: AgentRow = {
      ...spend,
      ...usage,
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

export function usageTables({ pricing }: Inspection): UsageTables {
  const priceMistakes = pricing.trace.ownPrices.mistakes.slice(0, MAX_MISTAKES);
  const cost = runCost(pricing);
  const [models, agents] = [modelRows(pricing), agentRows(pricing)];
  return { models, agents, cost, partsNote: partsNote(pricing, cost), priceMistakes };
}
