import type { Round } from '../../model/events';
import { addKnown, addUsage, usageOf } from '../../model/usage';
import type { PriceList } from './prices';
import type { Capped, Spend } from './views';

/** A table's rows travel in one message. */
const MAX_ROWS = 100;

export function spendOf(rounds: readonly Round[], prices: PriceList): Spend & { uncosted: number } {
  const spend = { ...usageOf(), estimatedUsd: null as number | null, uncosted: 0 };
  for (const round of rounds) {
    addUsage(spend, round.usage);
    const estimate = prices.estimate(round);
    if (typeof estimate === 'string') spend.uncosted++;
    else if (estimate) spend.estimatedUsd = addKnown(spend.estimatedUsd, estimate.usd);
  }
  return spend;
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** The rows with the largest `sizeOf`, in their own order. */
export function capped<Row>(rows: readonly Row[], sizeOf: (row: Row) => number): Capped<Row> {
  const kept = new Set(rows.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MAX_ROWS));
  return { rows: rows.filter((row) => kept.has(row)), omitted: rows.length - kept.size };
}
