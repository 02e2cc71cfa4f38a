import * as z from 'zod';
import type { Builder } from '../../model/builder';
import { addUsage, usageOf } from '../../model/usage';
import type { Usage } from '../../model/values';
import { isObject, type Node } from '../../source/node';
import { tokens, validate } from '../shared/validate';

const usageSchema = z
  .object({ inputTokens: tokens, outputTokens: tokens, cacheReadTokens: tokens, cacheWriteTokens: tokens })
  .nullish();
const OUTPUT_NOTE = 'Output is the sum of the responses; input is what the session reported when it shut down.';
const OPEN_NOTE = 'Input since the last shutdown is not recorded.';
const COMPACTION_NOTE = 'The requests that compacted the context are not counted.';

/** Responses state only their output. The rest is in running counters, which each shutdown writes out. */
export class Spend {
  /** By model, the counters as last written. */
  private readonly counters = new Map<string, Usage>();
  /** What counters had reached before they started again. */
  private readonly earlier = usageOf();
  private hasOwnOutput = false;

  constructor(private readonly main: Builder) {}

  respond(statesOutput: boolean): void {
    const { trace } = this.main;
    this.hasOwnOutput ||= statesOutput;
    if (statesOutput) trace.usageNotes.add(OUTPUT_NOTE);
    if (this.counters.size > 0) this.qualify(OPEN_NOTE);
    this.record();
  }

  compact(): void {
    this.qualify(COMPACTION_NOTE);
  }

  shutDown(metrics: Node): void {
    const { trace } = this.main;
    for (const model of isObject(metrics.value) ? Object.keys(metrics.value) : []) {
      const stated = validate(this.main, metrics.at(model, 'usage'), usageSchema, 'usage report');
      if (!stated) continue;
      const usage = usageOf(stated);
      const before = this.counters.get(model);
      if (before && (usage.inputTokens ?? 0) < (before.inputTokens ?? 0)) addUsage(this.earlier, before);
      this.counters.set(model, usage);
    }
    trace.usageNotes.delete(OPEN_NOTE);
    trace.usageIsLowerBound = trace.usageNotes.has(COMPACTION_NOTE);
    this.record();
  }

  private record(): void {
    if (this.counters.size === 0) return;
    const total = usageOf(this.earlier);
    for (const usage of this.counters.values()) addUsage(total, usage);
    this.main.recordTotals({ ...total, outputTokens: this.hasOwnOutput ? null : total.outputTokens }, true);
  }

  private qualify(note: string): void {
    this.main.trace.usageNotes.add(note);
    this.main.trace.usageIsLowerBound = true;
  }
}
