import type { Builder } from '../../model/builder';
import type { UsageInput } from '../../model/usage';
import { type Usage, USAGE_FIELDS } from '../../model/values';

/** For a run that states its totals, beside others in one file. Make it before the run's first round. */
export class StatedSpend {
  private readonly before: Usage;

  constructor(private readonly builder: Builder) {
    this.before = { ...builder.thread.tally.usage };
  }

  /** Counts what the total has beyond the run's rounds so far. A running total may be given again as it grows. */
  reach(total: UsageInput): void {
    const { usage } = this.builder.thread.tally;
    const rest: UsageInput = {};
    for (const field of USAGE_FIELDS) {
      const stated = total[field] ?? null;
      if (stated !== null) rest[field] = Math.max(0, stated - ((usage[field] ?? 0) - (this.before[field] ?? 0)));
    }
    this.builder.addUsage(rest);
  }
}
