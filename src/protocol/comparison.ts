// What the comparison's page can ask of the extension host. It travels as the `query` and `reply` of messages.ts.
import type { Both, ComparedRows, ComparisonOverview, PairDiff, Side } from '../core/compare/types';

export interface NamedComparison extends ComparisonOverview {
  /** Short, and different for the two. */
  names: Both<string>;
  paths: Both<string>;
  /** The page keeps these as its state, from which the tab is restored after a reload. */
  uris: Both<string>;
}

export interface ComparisonRequests {
  /** Reads both files afresh. */
  compare: { params: { swap: boolean }; result: NamedComparison };
  rows: { params: { offset: number; limit: number; differencesOnly: boolean }; result: ComparedRows };
  pair: { params: { row: number }; result: PairDiff };
  /** Shows a row's call in the inspector or, with no row, the run. */
  reveal: { params: { side: Side; row: number | null }; result: null };
  /** Shows the whole texts of a field in VS Code's diff editor. */
  openDiff: { params: { row: number; part: 'arguments' | 'result'; label: string }; result: null };
}

export type RequestName = keyof ComparisonRequests;
export type RequestParams<N extends RequestName> = ComparisonRequests[N]['params'];
export type RequestResult<N extends RequestName> = ComparisonRequests[N]['result'];
