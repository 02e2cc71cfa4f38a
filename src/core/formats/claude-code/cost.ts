import type { Builder } from '../../model/builder';
import { usageOf } from '../../model/usage';
import type { Node } from '../../source/node';
import { modelsIn, RunningTotals, sumOfModels } from '../dialects/claude-code/totals';
import { amountOf } from '../shared/validate';

const NOTE =
  "The cost is the client's estimate when it last closed the session, with sub-agents and unlogged requests.";

/** The cost that newer releases write in a `cost-state` record when they close a session. */
export class SessionCost {
  private readonly running = new RunningTotals();

  constructor(private readonly builder: Builder) {}

  read(record: Node): void {
    const { trace, thread } = this.builder;
    this.builder.note(record, 'Session cost');
    const costUsd = amountOf(record.at('totalCostUSD'));
    // For a model that it has no price for, the client guesses.
    if (!costUsd || record.at('hasUnknownModelCost').value === true || thread.parent) return;
    this.running.add(record.at('sessionId').value, {
      ...(sumOfModels(modelsIn(record.at('modelUsage'))) ?? usageOf()),
      costUsd,
    });
    const { sum } = this.running;
    this.builder.recordTotals({ costUsd: sum.costUsd }, true);
    trace.usageNotes.add(NOTE);
    // An earlier process may have ended without saving its totals.
    trace.usageIsLowerBound = sum.outputTokens !== null && sum.outputTokens < (thread.tally.usage.outputTokens ?? 0);
  }

  responded(): void {
    if (this.running.sum.costUsd !== null) this.builder.trace.usageIsLowerBound = true;
  }
}
