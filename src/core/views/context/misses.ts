import { type CacheMiss, cacheMissesIn, type ExplainedMiss, explainMiss } from '../../analysis/context/cache-misses';
import type { Prompt } from '../../analysis/context/ledger';
import { causeText, lossText } from '../../analysis/context/miss-words';
import { tokensIn } from '../../analysis/context/pieces';
import { compareRequests, type RequestComparison } from '../../analysis/context/requests';
import type { Pricing } from '../../analysis/cost/pricing';
import { sumKnown } from '../../model/usage';
import type { EventId } from '../../model/values';
import { eventPlaceOf } from '../event-place';
import type { Inspection } from '../inspection';
import { labelOf } from '../lines';
import type { RoundColumn } from '../usage/types';
import { ledgersIn } from './subject';
import type { MissView, Profile } from './types';

/** Of all agents, by the id of the round. */
function missesIn(inspection: Inspection): Map<EventId, CacheMiss> {
  return inspection.remember('cache misses', () => {
    const misses = [...ledgersIn(inspection).values()].flatMap(({ prompts }) => cacheMissesIn(prompts));
    return new Map(misses.map((miss) => [miss.prompt.round.id, miss]));
  });
}

function missView(miss: ExplainedMiss): MissView {
  const { prompt, cause, tokens, extraUsd, difference } = miss;
  return {
    round: prompt.round.number,
    ...eventPlaceOf(prompt.round),
    cause,
    text: causeText(miss),
    tokens,
    extraCostUsd: extraUsd,
    firstDifference: difference,
  };
}

/** In the order of their rounds. With a `limit`, only the largest. */
export function* listMisses(
  prompts: readonly Prompt[],
  pricing: Pricing,
  limit?: number,
): Generator<void, Pick<Profile, 'cacheMisses' | 'cacheMissTotals'>> {
  const misses: ExplainedMiss[] = [];
  for (const miss of cacheMissesIn(prompts)) {
    misses.push(explainMiss(miss, pricing));
    yield;
  }
  const listed = new Set(misses.toSorted((a, b) => b.tokens - a.tokens).slice(0, limit));
  const extraCostUsd = sumKnown(misses.map(({ extraUsd }) => extraUsd));
  return {
    cacheMisses: misses.filter((miss) => listed.has(miss)).map(missView),
    cacheMissTotals: { count: misses.length, tokens: tokensIn(misses), extraCostUsd },
  };
}

/** The largest miss among these rounds. A compaction has a mark of its own. */
export function missMark(inspection: Inspection, rounds: readonly { id: EventId }[]): RoundColumn['cacheMiss'] {
  const misses = missesIn(inspection);
  const [miss] = rounds
    .flatMap(({ id }) => misses.get(id) ?? [])
    .filter(({ prompt }) => prompt.opening !== 'compaction')
    .sort((a, b) => b.tokens - a.tokens);
  if (!miss) return undefined;
  const explained = explainMiss(miss, inspection.pricing);
  return { id: miss.prompt.round.id, text: `${causeText(explained)}; ${lossText(miss.tokens, explained.extraUsd)}` };
}

/** The request of a round that missed the cache, and the one before it. */
export function requestDiff(inspection: Inspection, { id }: { id: EventId }): RequestComparison & { title: string } {
  const miss = missesIn(inspection).get(id);
  const requests = miss && compareRequests(miss.before, miss.prompt);
  if (!requests) throw new Error('The trace records no requests to compare for that round.');
  return { ...requests, title: `${labelOf(miss.before.round)} ↔ ${labelOf(miss.prompt.round)}` };
}
