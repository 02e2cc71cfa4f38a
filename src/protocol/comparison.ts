// What the comparison's page can ask of the extension host.
import type { Both, ComparedRows, ComparisonOverview, PairDiff, Side } from '../core/compare/types';

export interface NamedComparison extends ComparisonOverview {
  /** Short, and different for the two. */
  names: Both<string>;
  paths: Both<string>;
  /** The page keeps these as its state, from which the tab is restored after a reload. */
  uris: Both<string>;
}

export interface ComparedField {
  row: number;
  part: 'arguments' | 'result';
  label: string;
}

export interface ComparisonHost {
  /** Reads both files afresh. */
  compare(options: { swap: boolean }): NamedComparison;
  rows(page: { offset: number; limit: number; differencesOnly: boolean }): ComparedRows;
  pair(call: { row: number }): PairDiff;
  /** Shows a row's call in the inspector or, with no row, the run. */
  reveal(call: { side: Side; row: number | null }): void;
  /** Shows the whole texts of a field in VS Code's diff editor. */
  openDiff(field: ComparedField): void;
}
