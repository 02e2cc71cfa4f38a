import * as z from 'zod';
import type { Builder } from '../../model/builder';
import { addUsage, billedAs, sumOf, usageOf } from '../../model/usage';
import { type Usage, USAGE_FIELDS } from '../../model/values';
import { isObject, type Node } from '../../source/node';
import { tokens, validate } from '../shared/validate';

const usageSchema = z
  .object({ inputTokens: tokens, outputTokens: tokens, cacheReadTokens: tokens, cacheWriteTokens: tokens })
  .nullish();
const OUTPUT_NOTE = 'Output is the sum of the responses; input is what the session reported when it shut down.';
const RECORDS_NOTE =
  "Totals are the sum of the requests' usage records, or the session's counters where those are higher.";
const OPEN_NOTE = 'Input since the last shutdown is not recorded.';
const COMPACTION_NOTE = 'The requests that compacted the context are not counted.';

/**
 * Responses state only their output. The rest is in running counters, which each shutdown writes out, and in newer
 * versions in a usage record for each request.
 */
export class SessionSpend {
  /** By model, the counters as last written. */
  private readonly counters = new Map<string, Usage>();
  /** By model, what counters had reached before they started again. */
  private readonly earlier = new Map<string, Usage>();
  private readonly recorded = usageOf();
  private recordedSinceShutdown = usageOf();
  private outputSinceShutdown = 0;
  private hasOwnOutput = false;
  /** A stream may tell of each request under two types; the first that is seen counts. */
  private recordType: string | undefined;
  private recordsCompaction = false;

  constructor(private readonly main: Builder) {}

  respond(outputTokens: number | null): void {
    const { trace } = this.main;
    this.hasOwnOutput ||= outputTokens !== null;
    this.outputSinceShutdown += outputTokens ?? 0;
    if (this.recordType) return;
    if (outputTokens !== null) trace.usageNotes.add(OUTPUT_NOTE);
    if (this.counters.size > 0) trace.usageNotes.add(OPEN_NOTE);
    this.update();
  }

  /** The usage of one request, unless it is a second copy or unreadable. */
  request(type: string, record: Node): Usage | null {
    const { usageNotes } = this.main.trace;
    const stated = (this.recordType ??= type) === type && validate(this.main, record, usageSchema, 'usage record');
    if (!stated) return null;
    const usage = usageOf(stated);
    addUsage(this.recorded, usage);
    addUsage(this.recordedSinceShutdown, usage);
    this.hasOwnOutput ||= usage.outputTokens !== null;
    this.recordsCompaction ||= record.at('interactionType').value === 'conversation-compaction';
    for (const note of [OUTPUT_NOTE, OPEN_NOTE]) usageNotes.delete(note);
    if (this.recordsCompaction) usageNotes.delete(COMPACTION_NOTE);
    usageNotes.add(RECORDS_NOTE);
    this.update();
    return usage;
  }

  compact(): void {
    if (!this.recordsCompaction) this.main.trace.usageNotes.add(COMPACTION_NOTE);
    this.update();
  }

  shutDown(metrics: Node): void {
    const stated = new Map<string, Usage>();
    for (const model of isObject(metrics.value) ? Object.keys(metrics.value) : []) {
      const usage = validate(this.main, metrics.at(model, 'usage'), usageSchema, 'usage report');
      if (usage) stated.set(model, usageOf(usage));
    }
    // Some versions start the counters again at each resume. They then fall, or hold just the output since.
    const output = [...stated.values()].reduce((sum, { outputTokens }) => sum + (outputTokens ?? 0), 0);
    const startedAgain = output > 0 && output === this.outputSinceShutdown;
    for (const [model, usage] of stated) {
      const before = this.counters.get(model);
      if (before && (startedAgain || (usage.inputTokens ?? 0) < (before.inputTokens ?? 0)))
        this.earlier.set(model, sumOf([this.earlier.get(model), before]));
      this.counters.set(model, usage);
      this.main.trace.usageByModel.set(model, billedAs(sumOf([this.earlier.get(model), usage])));
    }
    this.outputSinceShutdown = 0;
    if (stated.size > 0) this.recordedSinceShutdown = usageOf();
    this.main.trace.usageNotes.delete(OPEN_NOTE);
    this.update();
  }

  private update(): void {
    const { trace } = this.main;
    trace.usageIsLowerBound = this.main.saw.unread.length > 0 || trace.usageNotes.has(COMPACTION_NOTE);
    trace.inputIsLowerBound = trace.usageNotes.has(OPEN_NOTE);
    if (this.counters.size === 0) return;
    const total = sumOf([...this.earlier.values(), ...this.counters.values(), this.recordedSinceShutdown]);
    for (const field of USAGE_FIELDS)
      if ((this.recorded[field] ?? 0) > (total[field] ?? 0)) total[field] = this.recorded[field];
    this.main.recordTotals({ ...total, outputTokens: this.hasOwnOutput ? null : total.outputTokens }, true);
  }
}
