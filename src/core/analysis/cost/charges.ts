// A run's usage, cut into the pieces that can each be priced: its rounds, and what its totals hold beyond them.
import type { Round, Tally, Thread } from '../../model/events';
import { ownTally, rolledUpTally } from '../../model/tally';
import type { Trace } from '../../model/trace';
import { addUsage, type Billed, billedAs, subtractUsage, sumOf, usageOf } from '../../model/usage';
import { type Usage, USAGE_FIELDS } from '../../model/values';
import { groupBy } from '../../lists';
import { plainName } from './list-prices';

export interface Charge extends Billed {
  thread: Thread;
  model: string | null;
  /** Null for usage that is recorded only in a total. */
  round: Round | null;
}

const TOKEN_FIELDS = USAGE_FIELDS.filter((field) => field !== 'costUsd');
/** Costs are sums of decimals in binary. */
const TOLERANCE = 1e-9;

export function chargeOf(round: Round): Charge {
  const { thread, model, usage, hourCacheWriteTokens, webSearches } = round;
  return { thread, model, round, usage: usage ?? usageOf(), hourCacheWriteTokens, webSearches };
}

export function hasTokens(usage: Usage): boolean {
  return TOKEN_FIELDS.some((field) => usage[field]);
}

function beyond(total: Usage, parts: readonly (Usage | null)[]): Usage {
  const rest = { ...total };
  for (const part of parts) subtractUsage(rest, part);
  for (const field of USAGE_FIELDS) if (total[field] === null || (rest[field] ?? 0) < TOLERANCE) rest[field] = null;
  return rest;
}

/** Shares `rest` among the models by the totals that the file states for each, unless those don't fit into it. */
function byStatedModels({ main, usageByModel }: Trace, rest: Usage, known: readonly Charge[]): Charge[] {
  const knownByModel = groupBy(known, ({ model }) => plainName(model ?? ''));
  const sum = usageOf();
  const shares = [...groupBy([...usageByModel], ([model]) => plainName(model))].map(([model, totals]): Charge => {
    const [stated, parts] = [totals.map(([, billed]) => billed), knownByModel.get(model) ?? []];
    const total = sumOf(stated.map(({ usage }) => usage));
    const usage = beyond(
      { ...total, costUsd: null },
      parts.map((part) => part.usage),
    );
    addUsage(sum, usage);
    const left = (field: 'hourCacheWriteTokens' | 'webSearches'): number => {
      const count = (list: readonly Billed[]): number => list.reduce((all, each) => all + each[field], 0);
      return Math.max(0, count(stated) - count(parts));
    };
    const counts = { hourCacheWriteTokens: left('hourCacheWriteTokens'), webSearches: left('webSearches') };
    return { thread: main, model, round: null, usage, ...counts };
  });
  return hasTokens(beyond(sum, [rest])) ? [] : shares;
}

function onlyOf(models: Iterable<string | null>): string | null {
  const [only = null, ...others] = new Set([...new Set(models)].flatMap((model) => (model ? plainName(model) : [])));
  return others.length === 0 ? only : null;
}

/** Pauses between its passes over the rounds. */
export function* chargesOf(trace: Trace): Generator<void, Charge[]> {
  const charges = trace.rounds.filter(({ usage }) => usage).map(chargeOf);
  yield;
  const roundsByThread = groupBy(trace.rounds, ({ thread }) => thread);
  yield;
  const onlyModel = onlyOf(trace.models);
  // A model that has no rounds and no total of its own may be behind any usage outside the rounds.
  const known = new Set([...trace.rounds.map(({ model }) => model), ...trace.usageByModel.keys()]);
  const roundless = [...trace.models].filter((model) => !known.has(model)).slice(0, 2);
  const tallies = new Map<Thread, Tally>();
  rolledUpTally(trace.main, tallies);
  yield;

  // Sub-agents come first, so the main agent's totals are shared out last.
  for (const [thread, tally] of tallies) {
    const rounds = roundsByThread.get(thread) ?? [];
    const parts = [...rounds, ...thread.subAgents.map((each) => tallies.get(each))].map((of) => of?.usage ?? null);
    yield;
    const total = beyond(tally.usage, parts);
    yield;
    const shares = thread === trace.main && trace.usageByModel.size > 0 ? byStatedModels(trace, total, charges) : [];
    const usage = beyond(
      total,
      shares.map((share) => share.usage),
    );
    const model = onlyOf([...rounds.map((round) => round.model), ...roundless]) ?? onlyModel;
    const rest = { thread, model, round: null, ...billedAs(usage) };
    for (const charge of [...shares, rest])
      if (hasTokens(charge.usage) || charge.usage.costUsd || charge.webSearches) charges.push(charge);
  }
  return charges;
}

/** The agents all of whose work is paid for in a total: their own, or that of an agent above them. */
export function threadsWithStatedCost({ main }: Trace, charges: readonly Charge[]): Set<Thread> {
  const withRoundCosts = new Set(
    charges.filter(({ round, usage }) => round && usage.costUsd !== null).map(({ thread }) => thread),
  );
  const paid = new Set<Thread>();
  const waiting = [{ thread: main, isCovered: false }];
  for (const { thread, isCovered } of waiting) {
    const { recorded, subAgents } = thread;
    const statesCost = recorded !== null && recorded.usage.costUsd !== null;
    const hasOnlyTotal = ownTally(thread).usage.costUsd !== null && !withRoundCosts.has(thread);
    if (isCovered || statesCost || hasOnlyTotal) paid.add(thread);
    for (const subAgent of subAgents)
      waiting.push({ thread: subAgent, isCovered: isCovered || (statesCost && recorded.includesSubAgents) });
  }
  return paid;
}
