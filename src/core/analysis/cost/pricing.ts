import { groupBy } from '../../lists';
import type { Round, Thread } from '../../model/events';
import type { Trace } from '../../model/trace';
import { runAtOnce } from '../../slices';
import { startOf } from '../time/clock-time';
import { contextOf, freshTokens, promptTokens } from '../usage/context';
import { type Charge, chargeOf, chargesOf, hasTokens, threadsWithStatedCost } from './charges';
import { type ListPrice, listPriceOf } from './list-prices';
import { ownTariff, priceOf, type Rates, type Tariff } from './tariff';

/** Why an estimate is missing, or short. */
export type Gap = 'no-model' | 'no-price' | 'no-counts' | 'unknown-accounting' | 'no-search-price';

export interface Estimate {
  usd: number | null;
  gap: Gap | null;
  tariff: Tariff | null;
}

export interface PricedCharge extends Charge {
  estimate: Estimate;
  /** The trace records its cost, by itself or within a total, so its estimate is not added to that. */
  isRecorded: boolean;
}

const CHARGES_PER_STEP = 1024;

/** Spelled out, since a spread with further fields is ten times slower, and a run may have 100,000 rounds. */
function pricedAs(charge: Charge, estimate: Estimate, isRecorded: boolean): PricedCharge {
  const { thread, model, round, usage, hourCacheWriteTokens, webSearches } = charge;
  return { thread, model, round, usage, hourCacheWriteTokens, webSearches, estimate, isRecorded };
}

/** For rows among which a stated total can't be shared out: each gets its estimate instead. */
export function withoutStatedCost(charges: readonly PricedCharge[]): PricedCharge[] {
  return charges.flatMap((charge) => {
    if (charge.round && charge.usage.costUsd !== null) return charge;
    return hasTokens(charge.usage) ? { ...charge, usage: { ...charge.usage, costUsd: null }, isRecorded: false } : [];
  });
}

/** Some prices change with the hour, and an estimate must not depend on when it is asked for. */
function noonToday(): Date {
  return new Date(new Date().setUTCHours(12, 0, 0, 0));
}

/** The prices of one trace as it stands: the user's, and then the list's on the day of the run. */
export class Pricing {
  /** Null if the trace doesn't say when it ran. The latest prices then count. */
  readonly date: Date | null;
  private readonly listPrices = new Map<string, ListPrice | null>();
  private readonly tariffs = new Map<string | null, Tariff | null>();
  private readonly priced: PricedCharge[] = [];
  /** What `priced` is made from, in the same order. Emptied once all are priced. */
  private unpriced: Charge[] | undefined;
  private byThread: Map<Thread, PricedCharge[]> | undefined;

  constructor(readonly trace: Trace) {
    const date = new Date(startOf(trace) ?? NaN);
    this.date = Number.isNaN(date.getTime()) ? null : date;
  }

  /** All of the run's usage, each token once. */
  get charges(): readonly PricedCharge[] {
    runAtOnce(this.prepare());
    return this.priced;
  }

  /** Works out `charges` in steps. Callers share the progress but not the steps, so each can stop or fail alone. */
  *prepare(): Iterable<void> {
    const { trace, priced } = this;
    const made = this.unpriced ?? (yield* chargesOf(trace));
    // Another caller may have got there during a pause.
    const charges = (this.unpriced ??= made);
    if (charges.length === 0) return;
    yield;
    const paid = threadsWithStatedCost(trace, charges);
    const withTotals = new Set(
      charges.filter(({ round, usage }) => !round && hasTokens(usage)).map(({ thread }) => thread),
    );
    for (let charge; (charge = charges[priced.length]);) {
      const estimate = this.estimate(charge);
      // The counts that a round lacks are in the total.
      if (estimate.gap === 'no-counts' && (withTotals.has(charge.thread) || withTotals.has(trace.main)))
        estimate.gap = null;
      priced.push(pricedAs(charge, estimate, charge.usage.costUsd !== null || paid.has(charge.thread)));
      if (priced.length % CHARGES_PER_STEP === 0) yield;
    }
    this.unpriced = [];
  }

  /** An agent's own work by itself, without a total that it shares with other agents. */
  ownChargesOf(thread: Thread): readonly PricedCharge[] {
    const charges = (this.byThread ??= groupBy(this.charges, (charge) => charge.thread)).get(thread) ?? [];
    const sharesTotal = thread.recorded?.includesSubAgents && thread.subAgents.length > 0;
    if (sharesTotal || charges.every(({ round }) => round))
      return charges.flatMap(({ round }) => (round ? this.ofRound(round) : []));
    return charges.some(({ usage }) => usage.costUsd !== null) ? charges : withoutStatedCost(charges);
  }

  /** A round by itself: unlike in `charges`, a total that covers it does not count as its recorded cost. */
  ofRound(round: Round): PricedCharge {
    const charge = chargeOf(round);
    return pricedAs(charge, this.estimate(charge), charge.usage.costUsd !== null);
  }

  /** Dollars a token, in the round's tier. Its `cacheWrite` is the mean of its short and its one-hour writes. */
  ratesOf(round: Round): Rates | null {
    const { model, usage, hourCacheWriteTokens } = chargeOf(round);
    const rates = this.tariffOf(model)?.ratesAt(contextOf(this.trace, round) ?? 0);
    if (!rates || !usage.cacheWriteTokens) return rates ?? null;
    const share = Math.min(1, hourCacheWriteTokens / usage.cacheWriteTokens);
    return { ...rates, cacheWrite: rates.cacheWrite * (1 - share) + rates.hourCacheWrite * share };
  }

  /** In tokens. A prompt may be larger, where the provider offered a longer window on request. */
  contextWindowOf(model: string | null): number | null {
    return this.listPriceOf(model)?.contextWindow ?? null;
  }

  private listPriceOf(model: string | null): ListPrice | null {
    if (model === null || this.trace.traits.selfHosted) return null;
    if (!this.listPrices.has(model)) this.listPrices.set(model, listPriceOf(model, this.date ?? noonToday()));
    return this.listPrices.get(model) ?? null;
  }

  private tariffOf(model: string | null): Tariff | null {
    if (this.trace.traits.scripted) return null;
    if (!this.tariffs.has(model))
      this.tariffs.set(model, ownTariff(this.trace.ownPrices, model ?? '') ?? this.listPriceOf(model)?.tariff ?? null);
    return this.tariffs.get(model) ?? null;
  }

  private estimate({ usage, model, round, hourCacheWriteTokens, webSearches }: Charge): Estimate {
    if (this.trace.traits.scripted || (!hasTokens(usage) && webSearches === 0))
      return { usd: null, gap: null, tariff: null };
    const tariff = this.tariffOf(model);
    if (!tariff) return { usd: null, gap: model === null ? 'no-model' : 'no-price', tariff };
    const { cacheAccounting } = this.trace.traits;
    // If the trace doesn't say whether cached tokens are part of the input, the cheaper reading is a lower bound.
    const accounting = cacheAccounting === 'unknown' ? 'included' : cacheAccounting;
    const fresh = freshTokens(usage, accounting);

    // A total doesn't tell how large its requests were, so it gets the lowest tier.
    const isOneRequest = round && !round.extra?.sumsRequests;
    const rates = tariff.ratesAt(isOneRequest ? (promptTokens(usage, accounting) ?? 0) : 0);
    const written = usage.cacheWriteTokens ?? 0;
    const hourCacheWrite = Math.min(written, hourCacheWriteTokens);
    const used = {
      input: fresh ?? 0,
      output: usage.outputTokens ?? 0,
      cacheRead: usage.cacheReadTokens ?? 0,
      cacheWrite: written - hourCacheWrite,
      hourCacheWrite,
      webSearch: webSearches,
    };
    let gap: Gap | null = null;
    if (fresh !== freshTokens(usage, cacheAccounting)) gap = 'unknown-accounting';
    else if (webSearches > 0 && rates.webSearch === null) gap = 'no-search-price';
    else if (round && (usage.inputTokens === null || usage.outputTokens === null)) gap = 'no-counts';
    return { usd: priceOf(used, rates), gap, tariff };
  }
}
