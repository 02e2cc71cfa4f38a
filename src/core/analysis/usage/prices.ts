// The user's prices, and what a round would cost at them. No price is built in: they change too often.
import * as z from 'zod';
import { quote } from '../../display/text';
import type { Round } from '../../model/events';
import type { CacheAccounting } from '../../model/values';
import { isObject } from '../../source/node';
import { freshTokens } from './context';

const TOKENS_PER_PRICE = 1_000_000;

const dollars = z.number('must be a number of dollars').nonnegative('must not be negative');
const priceSchema = z.strictObject(
  { input: dollars, output: dollars, cacheRead: dollars.optional(), cacheWrite: dollars.optional() },
  'must be an object with "input" and "output", and at most "cacheRead" and "cacheWrite" besides',
);
type Price = z.infer<typeof priceSchema>;

/** Why a round that records no cost has no estimate either. */
export type NoEstimate = 'no-model' | 'no-price' | 'no-counts' | 'unknown-accounting';

export type Estimate = { usd: number; lacksCachePrice: boolean } | NoEstimate;

export class PriceList {
  readonly mistakes: string[] = [];
  private readonly prices = new Map<string, Price>();
  /** The keys that end in a star, without it and longest first. */
  private readonly prefixes: string[];

  /** `setting` is the value of `agentTrace.prices` as the user wrote it. A wrong entry costs only itself. */
  constructor(
    setting: unknown,
    private readonly accounting: CacheAccounting,
  ) {
    if (setting != null && !isObject(setting))
      this.mistakes.push('agentTrace.prices must be an object with model names as its keys.');
    for (const [model, value] of Object.entries(isObject(setting) ? setting : {})) {
      const { data, error } = priceSchema.safeParse(value);
      const [issue] = error?.issues ?? [];
      if (data) this.prices.set(model, data);
      else if (issue) {
        const subject = issue.path.length > 0 ? quote(issue.path.join('.')) : 'it';
        this.mistakes.push(
          `The price of ${quote(model)} in agentTrace.prices is ignored: ${subject} ${issue.message}.`,
        );
      }
    }
    this.prefixes = [...this.prices.keys()]
      .filter((key) => key.endsWith('*'))
      .map((key) => key.slice(0, -1))
      .sort((a, b) => b.length - a.length);
  }

  /** Null for a round that needs none: it records its cost, or used no tokens. */
  estimate({ usage, model }: Pick<Round, 'usage' | 'model'>): Estimate | null {
    if (!usage || usage.costUsd !== null) return null;
    const [read, written] = [usage.cacheReadTokens ?? 0, usage.cacheWriteTokens ?? 0];
    if (!usage.inputTokens && !usage.outputTokens && read + written === 0) return null;
    const price = this.priceOf(model ?? '');
    if (!price) return model === null ? 'no-model' : 'no-price';
    if (usage.inputTokens === null || usage.outputTokens === null) return 'no-counts';
    const fresh = freshTokens(usage, this.accounting);
    if (fresh === null) return 'unknown-accounting';

    const { input, output, cacheRead, cacheWrite } = price;
    const sum =
      fresh * input + usage.outputTokens * output + read * (cacheRead ?? input) + written * (cacheWrite ?? input);
    return {
      usd: sum / TOKENS_PER_PRICE,
      lacksCachePrice: (read > 0 && cacheRead === undefined) || (written > 0 && cacheWrite === undefined),
    };
  }

  private priceOf(model: string): Price | undefined {
    const prefix = this.prefixes.find((each) => model.startsWith(each));
    return this.prices.get(model) ?? (prefix === undefined ? undefined : this.prices.get(`${prefix}*`));
  }
}
