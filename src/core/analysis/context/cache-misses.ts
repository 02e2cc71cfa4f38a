// Where a cached prefix was paid for again, why, and at what price.
import { chargeOf } from '../cost/charges';
import type { Pricing } from '../cost/pricing';
import type { Prompt } from './ledger';
import { paidRates, uncachedRate } from './prices';
import { compareRequests } from './requests';

/** Providers cache nothing much shorter. */
const MIN_CACHED_TOKENS = 1024;
/** Clients move their cache marks, so a prompt's last few messages are often paid for twice. A miss is more than that. */
const LOST_SHARE = 0.2;
const LOST_TOKENS = 20_000;
const CACHE_LIFE_MS = { short: 5 * 60_000, long: 60 * 60_000 };

export interface CacheMiss {
  prompt: Prompt;
  before: Prompt;
  /** What was in the cache, and was not read from it. */
  tokens: number;
}

export type MissCause = 'model-changed' | 'expired' | 'prefix-changed' | 'compaction' | 'unknown';

export interface ExplainedMiss extends CacheMiss {
  cause: MissCause;
  /** Since the round before. */
  idleMs: number | null;
  /** Over what reading those tokens from the cache would have cost. */
  extraUsd: number | null;
  /** Where the request first departs from the one before, if both are logged and it does. */
  difference: string | null;
}

/** Only what the counts show to be cached. The few tokens after the last cache mark count with it. */
function cachedTokens({ round: { usage }, tokens }: Prompt): number {
  const cached = (usage?.cacheReadTokens ?? 0) + (usage?.cacheWriteTokens ?? 0);
  return cached > 0 && tokens - cached < MIN_CACHED_TOKENS ? tokens : cached;
}

export function cacheMissesIn(prompts: readonly Prompt[]): CacheMiss[] {
  return prompts.flatMap((prompt, index) => {
    const before = prompts[index - 1];
    const read = prompt.round.usage?.cacheReadTokens ?? null;
    // After a rewind, or in a prompt that was built anew, nothing tells how much could have been read.
    if (!before || read === null || prompt.opening === 'rewind' || prompt.opening === 'shrunk') return [];
    // A round in which the provider ran tools counts its prompt once for each of them.
    if (before.round.calls.some(({ extra }) => extra?.hosted)) return [];
    const cached = Math.min(cachedTokens(before), prompt.tokens);
    const tokens = cached - read;
    const least = Math.max(MIN_CACHED_TOKENS, Math.min(cached * LOST_SHARE, LOST_TOKENS));
    return tokens >= least ? { prompt, before, tokens } : [];
  });
}

export function explainMiss(miss: CacheMiss, pricing: Pricing): ExplainedMiss {
  const { prompt, before, tokens } = miss;
  const [round, earlier] = [prompt.round, before.round];
  const idleMs = round.at === null || earlier.at === null ? null : round.at - earlier.at;
  const lifeMs = CACHE_LIFE_MS[[earlier, round].some((each) => chargeOf(each).hourCacheWriteTokens) ? 'long' : 'short'];
  const requests = compareRequests(before, prompt);
  const difference = requests?.difference?.path ?? null;

  function causeOf(): MissCause {
    if (prompt.opening === 'compaction') return 'compaction';
    if (round.model && earlier.model && round.model !== earlier.model) return 'model-changed';
    if (idleMs !== null && idleMs > lifeMs) return 'expired';
    if (requests) return difference === null ? 'unknown' : 'prefix-changed';
    if (prompt.tokens < before.tokens) return 'prefix-changed';
    // A cache that charges for writes keeps what it was given. An automatic one may miss for no reason in the request.
    return idleMs !== null && round.usage?.cacheWriteTokens ? 'prefix-changed' : 'unknown';
  }

  const rates = paidRates(pricing, round);
  const extraUsd = rates && tokens * Math.max(0, uncachedRate(prompt, rates) - rates.cacheRead);
  return { ...miss, cause: causeOf(), idleMs, extraUsd, difference };
}
