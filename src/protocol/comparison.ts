// What the comparison's page can ask of the extension host. The page takes only types from here.
import * as z from 'zod';
import type { Both, ComparedRows, ComparisonOverview, PairDiff } from '../core/compare/types';
import { count } from '../core/views/params';
import type { ApiOf } from './rpc';

const MAX_PAGE_ROWS = 200;

export interface NamedComparison extends ComparisonOverview {
  /** Short, and different for the two. */
  names: Both<string>;
  paths: Both<string>;
  /** The page keeps these as its state, from which the tab is restored after a reload. */
  uris: Both<string> & { traceIds?: Partial<Both<string>> };
}

export const COMPARISON_SCHEMAS = {
  /** Reads both files afresh. */
  compare: z.object({ swap: z.boolean() }),
  rows: z.object({ offset: count, limit: count.max(MAX_PAGE_ROWS), differencesOnly: z.boolean() }),
  pair: z.object({ row: count }),
  /** Shows a row's call in the inspector or, with no row, the run. */
  reveal: z.object({ side: z.enum(['a', 'b']), row: count.nullable() }),
  /** Shows the whole texts of a field in VS Code's diff editor. */
  openDiff: z.object({ row: count, part: z.enum(['arguments', 'result']), label: z.string() }),
};
type Results = { compare: NamedComparison; rows: ComparedRows; pair: PairDiff };
export type ComparisonHost = ApiOf<typeof COMPARISON_SCHEMAS, Results>;
export type ComparedField = z.infer<typeof COMPARISON_SCHEMAS.openDiff>;
