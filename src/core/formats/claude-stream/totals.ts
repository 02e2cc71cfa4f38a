import * as z from 'zod';
import type { Builder } from '../../model/builder';
import { addUsage, type Billed, usageOf } from '../../model/usage';
import type { Usage } from '../../model/values';
import type { Node } from '../../source/node';
import { readUsage } from '../dialects/anthropic/blocks';
import { MODEL_FIELDS, modelsIn, RunningTotals, sumOfModels, tokensIn } from '../dialects/claude-code/totals';
import { amountOf, tokens, validate } from '../shared/validate';

const modelSchema = z.object(Object.fromEntries(MODEL_FIELDS.map((field) => [field, tokens])));
const resultSchema = z.object({
  total_cost_usd: tokens,
  duration_ms: tokens,
  modelUsage: z.record(z.string(), modelSchema).nullish(),
});

const STATED = "Totals are those of the run's result, which include sub-agents; the cost is the client's estimate.";
const COUNTED = 'No result covers the last responses, so the totals are a lower bound.';
const PARTIAL = "A round's own output count was printed before its response ended, and is a lower bound.";

/** The totals of the runs in one file. Only `result` records have them: messages carry counts from before they ended. */
export class Totals {
  private readonly running: RunningTotals;
  private mayHaveRestarted = false;
  private roundsCovered = 0;

  constructor(private readonly builder: Builder) {
    this.running = new RunningTotals(builder.trace.usageByModel);
  }

  sessionStarted(): void {
    this.mayHaveRestarted = true;
  }

  conversationCleared(): void {
    this.running.reset();
  }

  responded(): void {
    const { trace } = this.builder;
    trace.usageIsLowerBound = true;
    trace.usageNotes.add(PARTIAL).add(COUNTED);
  }

  read(record: Node): void {
    const { builder } = this;
    const { trace } = builder;
    const isValid = validate(builder, record, resultSchema, 'result') !== undefined;
    const duration = record.at('duration_ms');
    const ms = amountOf(duration);
    if (ms !== null) trace.recordedDuration = { ms: (trace.recordedDuration?.ms ?? 0) + ms, ref: duration.ref() };

    const stated = readUsage(builder, record.at('usage'));
    const ofTurn = usageOf(stated);
    const byModel = modelsIn(record.at('modelUsage'));
    for (const model of byModel.keys()) trace.models.add(model);
    const total = sumOfModels(byModel) ?? { ...ofTurn };
    const cost = record.at('total_cost_usd');
    if (isValid && total.costUsd !== null)
      builder.claimTotal(cost, { what: 'cost', sum: total.costUsd, mayExceed: true });
    total.costUsd = amountOf(cost) ?? total.costUsd;
    // After a crash, the result has zeros in place of what was spent.
    if (tokensIn(total) === 0 && !total.costUsd && trace.rounds.length > 0) return;

    const own = tokensIn(ofTurn) > 0 ? ofTurn : this.countedSinceResult();
    this.running.add(record.at('session_id').value, total, this.mayHaveRestarted ? own : undefined, byModel);
    this.countHourWrites(stated.hourCacheWriteTokens ?? 0);
    builder.recordTotals(this.running.sum, true);
    this.mayHaveRestarted = trace.usageIsLowerBound = false;
    this.roundsCovered = trace.rounds.length;
    trace.usageNotes.delete(COUNTED);
    trace.usageNotes.add(STATED);
  }

  /** They are stated only for the main agent, whose model is the one that wrote most if no round names it. */
  private countHourWrites(count: number): void {
    const { current, trace } = this.builder;
    const written = ({ usage }: Billed): number => usage.cacheWriteTokens ?? 0;
    const [most] = [...trace.usageByModel.values()].sort((a, b) => written(b) - written(a));
    const main = trace.usageByModel.get(current?.model ?? '') ?? most;
    if (main) main.hourCacheWriteTokens += count;
  }

  /** Of the main agent only: a sub-agent in the background may be ahead of the result. */
  private countedSinceResult(): Usage {
    const { rounds, main } = this.builder.trace;
    const sum = usageOf();
    for (const round of rounds.slice(this.roundsCovered)) if (round.thread === main) addUsage(sum, round.usage);
    return sum;
  }
}
