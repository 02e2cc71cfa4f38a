import * as z from 'zod';
import { count } from '../../core/views/params';
import type { ComparisonHost } from '../../protocol/comparison';
import type { Schemas } from '../page-connection';

const MAX_PAGE_ROWS = 200;

export const COMPARISON_SCHEMAS: Schemas<ComparisonHost> = {
  compare: z.object({ swap: z.boolean() }),
  rows: z.object({ offset: count, limit: count.max(MAX_PAGE_ROWS), differencesOnly: z.boolean() }),
  pair: z.object({ row: count }),
  reveal: z.object({ side: z.enum(['a', 'b']), row: count.nullable() }),
  openDiff: z.object({ row: count, part: z.enum(['arguments', 'result']), label: z.string() }),
};
