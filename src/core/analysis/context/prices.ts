// What the tokens of a prompt cost, by where they stand in it.
import type { Round } from '../../model/events';
import type { Pricing } from '../cost/pricing';
import type { Rates } from '../cost/tariff';
import type { Prompt } from './ledger';

type InputRates = Pick<Rates, 'input' | 'cacheRead' | 'cacheWrite'>;

/** A recorded cost wins: the prices then only say how it divides. */
export function paidRates(pricing: Pricing, round: Round): InputRates | null {
  const rates = pricing.ratesOf(round);
  const recordedUsd = round.usage?.costUsd ?? null;
  if (!rates || recordedUsd === null) return rates;
  const listedUsd = pricing.ofRound(round).estimate.usd;
  if (!listedUsd) return null;
  const scale = recordedUsd / listedUsd;
  return { input: rates.input * scale, cacheRead: rates.cacheRead * scale, cacheWrite: rates.cacheWrite * scale };
}

/** The mean for the tokens that were not read from the cache, some of which were written to it. */
export function uncachedRate({ round: { usage }, tokens }: Prompt, rates: InputRates): number {
  const uncached = tokens - (usage?.cacheReadTokens ?? 0);
  const writtenShare = uncached > 0 ? Math.min(1, (usage?.cacheWriteTokens ?? 0) / uncached) : 0;
  return rates.cacheWrite * writtenShare + rates.input * (1 - writtenShare);
}

/** Dollars for one token of the start, and of the growth, over all the prompts that hold it. */
export interface CarriedRates {
  start: number;
  growth: number;
}

/** A cache holds a prefix, so its reads go first to the start, then to earlier additions, and last to the growth. */
function ratesByPlace(prompt: Prompt, rates: InputRates): CarriedRates & { earlier: number } {
  const { round, tokens, start, growth } = prompt;
  const uncached = uncachedRate(prompt, rates);
  const between = (from: number, to: number): number => {
    const readShare =
      to > from ? Math.max(0, Math.min(1, ((round.usage?.cacheReadTokens ?? 0) - from) / (to - from))) : 0;
    return rates.cacheRead * readShare + uncached * (1 - readShare);
  };
  return {
    start: between(0, start),
    earlier: between(start, tokens - growth),
    growth: between(tokens - growth, tokens),
  };
}

/** A prompt has none if neither it nor a later one that holds it has a price. `unpriced` are the rounds that the figures leave out. */
export function carriedRates(
  prompts: readonly Prompt[],
  pricing: Pricing,
): { rates: Map<Prompt, CarriedRates>; unpriced: Round[] } {
  const rates = new Map<Prompt, CarriedRates>();
  const unpriced: Round[] = [];
  let later: { start: number; earlier: number } | null = null;
  for (const prompt of prompts.toReversed()) {
    const paid = paidRates(pricing, prompt.round);
    if (!paid) unpriced.push(prompt.round);
    if (paid || later) {
      const own = paid ? ratesByPlace(prompt, paid) : { start: 0, earlier: 0, growth: 0 };
      const start: number = own.start + (later?.start ?? 0);
      const onward: number = later?.earlier ?? 0;
      rates.set(prompt, { start, growth: own.growth + onward });
      later = { start, earlier: prompt.kept * (own.earlier + onward) };
    }
    if (prompt.opening) later = null;
  }
  return { rates, unpriced };
}
