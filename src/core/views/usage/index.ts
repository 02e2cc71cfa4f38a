import * as z from 'zod';
import type { Inspection } from '../inspection';
import { eventId } from '../params';
import { PriceList } from '../../analysis/usage/prices';
import { seriesOf } from './series';
import { tablesOf } from './tables';
import type { UsageSeries, UsageTables } from './types';

export { outputSizes, toolRows } from './tools';

/** `prices` is the setting as the user wrote it: `PriceList` checks it, and says what is wrong. */
export const usageTableParams = z.object({ prices: z.unknown().optional() });
export const usageSeriesParams = usageTableParams.extend({
  agent: z.union([eventId, z.enum(['main', 'all'])]),
  columns: z.int().min(1).max(300),
});

export function usageSeries({ trace }: Inspection, params: z.infer<typeof usageSeriesParams>): UsageSeries {
  return seriesOf(trace, new PriceList(params.prices, trace.traits.cacheAccounting), params.agent, params.columns);
}

export function usageTables({ trace }: Inspection, { prices }: z.infer<typeof usageTableParams>): UsageTables {
  return tablesOf(trace, new PriceList(prices, trace.traits.cacheAccounting));
}
