// Usage by model and by agent.
import { hasTokens } from '../../analysis/cost/charges';
import type { PricedCharge, Pricing } from '../../analysis/cost/pricing';
import { runCost } from '../../analysis/cost/run-cost';
import { type Spend, spendOf } from '../../analysis/cost/spend';
import { oneLine } from '../../display/text';
import { groupBy } from '../../lists';
import type { Round } from '../../model/events';
import { ownTally } from '../../model/tally';
import { addKnown } from '../../model/usage';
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

/** For rows among which a stated total can't be shared out: each gets its estimate instead. */
function withoutStatedCost(charges: readonly PricedCharge[]): PricedCharge[] {
  return charges.flatMap((charge) => {
    if (charge.round && charge.usage.costUsd !== null) return charge;
    return hasTokens(charge.usage) ? { ...charge, usage: { ...charge.usage, costUsd: null }, isRecorded: false } : [];
  });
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
      totalMs: rounds.reduce<number | null>((sum, { durationMs }) => addKnown(sum, durationMs), null),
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
    const own = pricing.chargesIn(thread);
    // A total for an agent together with its sub-agents is no part of its own work.
    const isShared = thread.recorded?.includesSubAgents && thread.subAgents.length > 0;
    const spend = spendOf(
      isShared || usage.costUsd === null ? withoutStatedCost(own.filter(({ round }) => round || !isShared)) : own,
    );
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
  return { models: modelRows(pricing), agents: agentRows(pricing), cost: runCost(pricing), priceMistakes };
}
