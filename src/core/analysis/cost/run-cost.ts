// The one figure for what a run cost, and the words that go with it.
import { listed, oneLine } from '../../display/text';
import { type Cost, costOfSpend, formatCost, plural } from '../../display/units';
import { groupBy } from '../../lists';
import type { Round } from '../../model/events';
import { runTotals } from '../../model/tally';
import { addKnown, sumKnown } from '../../model/usage';
import { runAtOnce } from '../../slices';
import { type Gap, type PricedCharge, type Pricing, withoutStatedCost } from './pricing';
import { spendOf } from './spend';

export interface RunCost extends Cost {
  /** Which prices an estimate used, and what it leaves out, a sentence each. */
  notes: string[];
  unpricedModels: string[];
}

const NAME_CHARS = 80;
const MAX_NAMED = 12;
export const SCRIPTED = 'The responses are scripted, so nothing was spent.';
const SUBSCRIPTION = 'A subscription pays differently.';

const GAP_WORDS: Record<Gap, (models: string) => string> = {
  'no-price': (models) => `No price is known for ${models}`,
  'no-model': () => 'Some tokens have no recorded model, and so no price',
  'no-counts': () => 'The input or output count is not recorded',
  'unknown-accounting': () => 'The trace does not say whether cached tokens are part of the input',
  'no-search-price': (models) => `No price is known for the web searches of ${models}`,
};

function modelsOf(charges: readonly PricedCharge[]): string[] {
  return [...new Set(charges.map(({ model }) => model))].flatMap((model) =>
    model === null ? [] : oneLine(model, NAME_CHARS),
  );
}

function namesText(names: readonly string[]): string {
  return listed(names.length > MAX_NAMED ? [...names.slice(0, MAX_NAMED), `${names.length - MAX_NAMED} more`] : names);
}

/** Sums of decimal prices pick up binary noise far below any price. */
export function tidyCost(usd: number | null): number | null {
  return usd === null ? null : Number(usd.toFixed(12));
}

/** "Estimated at the list prices of Anthropic on 2026-03-03." Null if none of `charges` has an estimate. */
export function basisOf({ date }: Pricing, charges: readonly PricedCharge[]): string | null {
  const tariffs = [...new Set(charges.map(({ estimate }) => estimate.tariff))].filter((tariff) => tariff !== null);
  if (tariffs.length === 0) return null;
  const sources = (isOwn: boolean): string[] => [
    ...new Set(tariffs.filter((tariff) => tariff.isOwn === isOwn).map(({ source }) => source)),
  ];
  const [own, makers] = [sources(true), sources(false)];
  const day = date?.toISOString().slice(0, 10);
  const prices = [
    own.length > 0 && `your prices in ${namesText(own)}`,
    makers.length > 0 && `the ${day ? '' : 'latest '}list prices of ${namesText(makers)}${day ? ` on ${day}` : ''}`,
  ];
  return `Estimated at ${prices.filter(Boolean).join(', and ')}. ${SUBSCRIPTION}`;
}

export function gapNotes(charges: readonly PricedCharge[]): string[] {
  const byGap = groupBy(charges, ({ estimate }): string | null => estimate.gap);
  return Object.entries(GAP_WORDS).flatMap(([gap, words]) => {
    const short = byGap.get(gap);
    if (!short) return [];
    const rounds = short.filter(({ round }) => round).length;
    return `${words(namesText(modelsOf(short)))}${rounds === short.length ? ` (${plural(rounds, 'round')})` : ''}.`;
  });
}

function cacheNote(charges: readonly PricedCharge[]): string[] {
  const models = modelsOf(
    charges.filter(({ usage, estimate }) => {
      const lacks = estimate.tariff?.lacks;
      return (lacks?.cacheRead && usage.cacheReadTokens) || (lacks?.cacheWrite && usage.cacheWriteTokens);
    }),
  );
  return models.length > 0
    ? [`Cached tokens of ${namesText(models)} are priced as input where no cache price is set.`]
    : [];
}

/** The cost that is recorded, and an estimate for all that has none. */
export function runCost(pricing: Pricing): RunCost {
  return runAtOnce(runCostInSteps(pricing));
}

export function* runCostInSteps(pricing: Pricing): Generator<void, RunCost> {
  yield* pricing.prepare();
  const { trace, charges } = pricing;
  const { usage, usageIsLowerBound } = runTotals(trace);
  const open = charges.filter(({ isRecorded }) => !isRecorded);
  yield;
  const { estimatedUsd, lacksCost } = spendOf(open);
  yield;
  const gaps = gapNotes(open);
  yield;
  const usd = tidyCost(addKnown(usage.costUsd, estimatedUsd));
  const isEstimate = estimatedUsd !== null;
  const lacksSide = usage.costUsd === null && (usage.inputTokens === null || usage.outputTokens === null);
  const recorded =
    usage.costUsd === null
      ? 'The trace records no cost.'
      : isEstimate
        ? `The trace records ${formatCost(usage.costUsd)}, and no cost for the rest.`
        : 'The cost as the trace records it.';
  return {
    usd,
    isEstimate,
    isLowerBound: usd !== null && (usageIsLowerBound || trace.inputIsLowerBound || lacksCost || lacksSide),
    notes: [
      recorded,
      trace.traits.scripted ? SCRIPTED : [],
      basisOf(pricing, open) ?? [],
      gaps,
      cacheNote(open),
    ].flat(),
    unpricedModels: modelsOf(open.filter(({ estimate }) => estimate.gap === 'no-price')),
  };
}

/** Which prices a run's rounds and rows use, where its own cost is recorded only as a whole. */
export function partsNote(pricing: Pricing, { isEstimate }: RunCost): string | null {
  if (isEstimate) return null;
  const estimated = withoutStatedCost(pricing.charges).filter(({ isRecorded }) => !isRecorded);
  const basis = basisOf(pricing, estimated);
  return basis && `The costs of its parts, marked ≈, are not recorded. ${basis}`;
}

export function roundCost(pricing: Pricing, round: Round): Cost {
  const charge = pricing.ofRound(round);
  const cost = costOfSpend(spendOf([charge]));
  cost.isLowerBound ||= round.outputIsLowerBound && !charge.isRecorded;
  return cost;
}

/** The whole run at the user's prices or the list's, whatever it records. */
export function estimatedCost({ charges }: Pricing): number | null {
  return tidyCost(sumKnown(charges.map(({ estimate }) => estimate.usd)));
}
