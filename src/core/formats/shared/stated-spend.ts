import type { Builder } from '../../model/builder';
import type { UsageInput } from '../../model/usage';
import { type Usage, USAGE_FIELDS } from '../../model/values';

/** For a run that states its totals, beside others in one file. Make it before the run's first round. */
export class StatedSpend {
  private readonly before: Usage;
  /** The index of the first round that no total has reached. */
  private nextRound: number;

  constructor(private readonly builder: Builder) {
    this.before = { ...builder.thread.tally.usage };
    this.nextRound = builder.trace.rounds.length;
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
    const { rounds } = this.builder.trace;
    this.builder.cover(total, rounds.slice(this.nextRound));
    this.nextRound = rounds.length;
  }
}
