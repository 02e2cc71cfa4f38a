// What a model costs, and the arithmetic.
import type { OwnPrice, OwnPrices } from '../../model/prices';

/** Dollars for one token, or for one search. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  hourCacheWrite: number;
  /** Null if the price is not known. */
  webSearch: number | null;
}

export interface Tariff {
  /** The provider whose list it is from, or where the user set it. */
  source: string;
  isOwn: boolean;
  /** Some models cost more for all of a request once its prompt passes a size. */
  ratesAt(promptTokens: number): Rates;
  /** The user gave no price for these, so they are priced as input. */
  lacks?: { cacheRead: boolean; cacheWrite: boolean };
}

/** What is billed, each in one field only. */
export type Quantities = Record<keyof Rates, number>;

const MILLION = 1_000_000;
const THOUSAND = 1000;

export function ratesOf(price: OwnPrice): Rates {
  const { input, output, cacheRead = input, cacheWrite = input, cacheWrite1h = cacheWrite, webSearch } = price;
  return {
    input: input / MILLION,
    output: output / MILLION,
    cacheRead: cacheRead / MILLION,
    cacheWrite: cacheWrite / MILLION,
    hourCacheWrite: cacheWrite1h / MILLION,
    webSearch: webSearch === undefined ? null : webSearch / THOUSAND,
  };
}

export function priceOf(used: Quantities, rates: Rates): number {
  return (
    used.input * rates.input +
    used.output * rates.output +
    used.cacheRead * rates.cacheRead +
    used.cacheWrite * rates.cacheWrite +
    used.hourCacheWrite * rates.hourCacheWrite +
    used.webSearch * (rates.webSearch ?? 0)
  );
}

/** A whole name wins over a start, and a longer start over a shorter one. */
export function ownTariff({ tables }: OwnPrices, model: string): Tariff | null {
  for (const { origin, prices } of tables) {
    const [longest] = [...prices.keys()]
      .filter((key) => key.endsWith('*') && model.startsWith(key.slice(0, -1)))
      .sort((a, b) => b.length - a.length);
    const price = prices.get(model) ?? prices.get(longest ?? model);
    if (!price) continue;
    const rates = ratesOf(price);
    const lacks = { cacheRead: price.cacheRead === undefined, cacheWrite: price.cacheWrite === undefined };
    return { source: origin, isOwn: true, ratesAt: () => rates, lacks };
  }
  return null;
}
