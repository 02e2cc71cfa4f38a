// What a round or a sub-agent cost, for hovers.
import type { PricedCharge, Pricing } from '../analysis/cost/pricing';
import { basisOf, gapNotes } from '../analysis/cost/run-cost';
import { spendOf } from '../analysis/cost/spend';
import { spaced } from '../display/text';
import { costFigure, costOfSpend } from '../display/units';
import type { Round, Thread } from '../model/events';
import { rolledUpTally } from '../model/tally';
import type { Fact } from '../model/values';
import { threadsUnder } from './summary';

function costFact(label: string, pricing: Pricing, charges: readonly PricedCharge[], isLowerBound: boolean): Fact {
  const cost = costOfSpend(spendOf(charges));
  const open = charges.filter(({ isRecorded }) => !isRecorded);
  const note = spaced(basisOf(pricing, open), ...gapNotes(open)) || undefined;
  return { label, value: costFigure({ ...cost, isLowerBound: cost.isLowerBound || isLowerBound }), note };
}

export function roundCost(pricing: Pricing, round: Round): Fact {
  const charge = pricing.ofRound(round);
  return costFact('Cost', pricing, [charge], round.outputIsLowerBound && !charge.isRecorded);
}

/** With that of its own sub-agents. Empty where the line of its totals has a recorded cost already. */
export function subAgentCost(pricing: Pricing, agent: Thread): Fact[] {
  const { usage, usageIsLowerBound } = rolledUpTally(agent);
  if (usage.costUsd !== null) return [];
  const charges = threadsUnder(agent).flatMap((thread) => pricing.ownChargesOf(thread));
  return [costFact('Its cost', pricing, charges, usageIsLowerBound)];
}
