import { cacheMissesIn, type ExplainedMiss, explainMiss, type MissCause } from '../analysis/context/cache-misses';
import { causeText, extraText, lossText } from '../analysis/context/miss-words';
import { tokensIn } from '../analysis/context/pieces';
import { formatCount } from '../display/units';
import { groupBy } from '../lists';
import { sumKnown } from '../model/usage';
import { type Highlight, RANK } from './highlight';

const NOTABLE_USD = 0.01;
const COSTLY_USD = 0.1;
/** For a model with no price. */
const NOTABLE_TOKENS = 10_000;

/** Automatic caches miss now and then, and nothing can be done about it, so that is told only if it was costly. */
function isNotable(cause: MissCause, tokens: number, usd: number | null): boolean {
  if (cause === 'unknown') return (usd ?? 0) >= COSTLY_USD;
  return usd === null ? tokens >= NOTABLE_TOKENS : usd >= NOTABLE_USD;
}

export const cacheMiss: Highlight = {
  kind: 'cache-miss',
  needsOneRun: true,
  *find(evidence) {
    const all = evidence.ledgers.flatMap(({ prompts }) => cacheMissesIn(prompts));
    const misses: ExplainedMiss[] = [];
    // A compaction empties the cache on purpose.
    for (const miss of all.filter(({ prompt }) => prompt.opening !== 'compaction')) {
      misses.push(explainMiss(miss, evidence.pricing));
      yield;
    }
    for (const alike of groupBy(misses, ({ cause }) => cause).values()) {
      const tokens = tokensIn(alike);
      const usd = sumKnown(alike.map(({ extraUsd }) => extraUsd));
      if (!isNotable(alike[0].cause, tokens, usd)) continue;
      const largest = alike.reduce((most, each) => (each.tokens > most.tokens ? each : most));
      const cause = causeText(largest, (text) => evidence.quote(text));
      const { round } = largest.prompt;
      // The price comes early, as At a glance may have room only for the start.
      const [extra, loss] = [extraText(usd), lossText(tokens, null)];
      const text =
        alike.length === 1
          ? `Cache miss in ${round.thread.parent ? "a sub-agent's " : ''}round ${formatCount(round.number)}${extra}: ${cause}; ${loss}`
          : `${formatCount(alike.length)} cache misses${extra}: in the largest, ${cause}; ${loss} in all`;
      const related = alike.filter((miss) => miss !== largest).map(({ prompt }) => prompt.round);
      yield {
        text,
        event: round,
        related,
        rank: ((usd ?? 0) >= COSTLY_USD ? RANK.medium : RANK.low) + tokens / (tokens + 1e5),
      };
    }
  },
};
