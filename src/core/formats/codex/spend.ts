import type { Builder } from '../../model/builder';
import type { Node } from '../../source/node';
import { validate } from '../shared/validate';
import type { Rounds } from './rounds';
import { toUsage, usageSchema } from './schemas';

const FROM_COUNTS =
  'Each request counts once: a token report is added only when the running total has changed since the last one.';
const FROM_RECORDS = 'Usage records are summed once for each response id; the running token reports are left out.';

/** Counts each request's tokens once, however often the log repeats them. */
export class Spend {
  /** The running total goes on from an earlier file, whose last report may come again before any response. */
  hasEarlierFile = false;
  private runningTotal: (number | undefined)[] | null = null;
  private readonly responses = new Set<string>();

  constructor(
    private readonly builder: Builder,
    private readonly rounds: Rounds,
  ) {}

  /** Whether the running total has moved. A fork starts from its parent's, so inherited reports come here too. */
  advance(info: Node): boolean {
    const total = info.first('total_token_usage', 'last_token_usage');
    if (!info.exists) return false;
    const previous = this.runningTotal;
    this.runningTotal = [
      total.at('input_tokens').number,
      total.at('output_tokens').number,
      total.at('total_tokens').number,
    ];
    return !previous || this.runningTotal.some((count, index) => count !== previous[index]);
  }

  tokenCount(record: Node, event: Node): void {
    const info = event.at('info');
    const isNew = this.advance(info) && this.responses.size === 0 && !(this.hasEarlierFile && !this.builder.current);
    if (!isNew || !this.charge(record, info.at('last_token_usage'), FROM_COUNTS)) {
      this.rounds.attach(record, 'Token count');
    }
  }

  usageRecord(record: Node, payload: Node): void {
    const id = payload.at('response_id').string || `at ${record.start}`;
    const usage = payload.at('usage');
    // The first record may follow a token report of the same request, and then takes its place.
    if (this.responses.size === 0) this.rounds.reopenCharge();
    const isRepeat = this.responses.has(id);
    this.responses.add(id);
    if (isRepeat || !this.charge(record, usage, FROM_RECORDS)) this.rounds.attach(record, 'Token usage');
  }

  private charge(record: Node, node: Node, method: string): boolean {
    const { builder } = this;
    const usage = node.exists ? validate(builder, node, usageSchema, 'token usage') : undefined;
    if (node.exists && !usage) builder.trace.usageIsLowerBound = true;
    // After a compaction or an overflow, a report holds only the size of the context.
    if (!usage || !(usage.input_tokens || usage.output_tokens)) return false;
    this.rounds.charge(record, toUsage(usage));
    builder.trace.usageNotes.add(method);

    const { input_tokens: input, output_tokens: output, reasoning_output_tokens: reasoning } = usage;
    // Some providers count reasoning beside the output.
    if (input != null && output != null && usage.total_tokens !== input + output + (reasoning ?? 0)) {
      builder.claimTotal(node.at('total_tokens'), { what: 'tokens', sum: input + output, mayExceed: false });
    }
    return true;
  }
}
