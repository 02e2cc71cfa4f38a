import type { Round } from '../../model/events';
import { addKnown, addUsage, usageOf } from '../../model/usage';
import type { Usage } from '../../model/values';
import type { PriceList } from './prices';

/** `costUsd` is what the log records. `estimatedUsd` covers only the rounds for which it records nothing. */
export interface Spend extends Usage {
  estimatedUsd: number | null;
}

export function spendOf(rounds: readonly Round[], prices: PriceList): Spend & { uncosted: number } {
  const spend = { ...usageOf(), estimatedUsd: null as number | null, uncosted: 0 };
  for (const round of rounds) {
    addUsage(spend, round.usage);
    const estimate = prices.estimate(round);
    if (typeof estimate === 'string') spend.uncosted++;
    else if (estimate) spend.estimatedUsd = addKnown(spend.estimatedUsd, estimate.usd);
  }
  return spend;
}
