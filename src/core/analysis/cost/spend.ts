import { addKnown, addUsage, usageOf } from '../../model/usage';
import type { Usage } from '../../model/values';
import type { PricedCharge } from './pricing';

/** `costUsd` is what the log records. `estimatedUsd` covers only the usage for which it records nothing. */
export interface Spend extends Usage {
  estimatedUsd: number | null;
  /** Some usage has neither a cost nor a whole estimate. */
  lacksCost: boolean;
}

export function spendOf(charges: readonly PricedCharge[]): Spend {
  const spend: Spend = Object.assign(usageOf(), { estimatedUsd: null, lacksCost: false });
  for (const { usage, estimate, isRecorded } of charges) {
    addUsage(spend, usage);
    if (isRecorded) continue;
    spend.estimatedUsd = addKnown(spend.estimatedUsd, estimate.usd);
    spend.lacksCost ||= estimate.gap !== null;
  }
  return spend;
}
