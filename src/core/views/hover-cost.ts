// What a round or a sub-agent cost, for hovers.
import type { PricedCharge, Pricing } from '../analysis/cost/pricing';
import { basisOf, gapNotes, roundCost } from '../analysis/cost/run-cost';
import { spendOf } from '../analysis/cost/spend';
import { spaced } from '../display/text';
import { type Cost, costFigure, costOfSpend } from '../display/units';
import type { Round, Thread } from '../model/events';
import { rolledUpTally } from '../model/tally';
import type { Fact } from '../model/values';
import { threadsUnder } from './summary';

function costFact(label: string, cost: Cost, pricing: Pricing, charges: readonly PricedCharge[]): Fact {
  const open = charges.filter(({ isRecorded }) => !isRecorded);
  return { label, value: costFigure(cost), note: spaced(basisOf(pricing, open), ...gapNotes(open)) || undefined };
}

export function roundCostFact(pricing: Pricing, round: Round): Fact {
  return costFact('Cost', roundCost(pricing, round), pricing, [pricing.ofRound(round)]);
}

/** With that of its own sub-agents. Empty where the line of its totals has a recorded cost already. */
export function subAgentCostFacts(pricing: Pricing, agent: Thread): Fact[] {
  const { usage, usageIsLowerBound } = rolledUpTally(agent);
  if (usage.costUsd !== null) return [];
  const charges = threadsUnder(agent).flatMap((thread) => pricing.ownChargesOf(thread));
  const cost = costOfSpend(spendOf(charges));
  cost.isLowerBound ||= usageIsLowerBound;
  return [costFact('Its cost', cost, pricing, charges)];
}
