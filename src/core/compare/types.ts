// What a comparison answers with. Everything here survives JSON.stringify.
import type { Cost } from '../display/units';
import type { CallLine, Paged, Summary } from '../views/types';

export type Side = 'a' | 'b';
export type Both<T> = Record<Side, T>;

export interface Total extends Both<number | null> {
  id: string;
  label: string;
  group: 'work' | 'spend';
  unit: 'ms' | 'count' | 'usd';
  /** B minus A. Null if either is unknown. */
  difference: number | null;
  /** Why the two figures may not mean the same. */
  note: string | null;
  /** For the cost, whose figures carry marks. */
  costs?: Both<Cost>;
}

export interface ComparedTool extends Both<number> {
  name: string;
}

export type RowKind = 'same' | 'changed' | 'only-a' | 'only-b';
export type DifferingPart = 'tool' | 'arguments' | 'outcome' | 'result';

export interface ComparedCall extends Pick<CallLine, 'name' | 'toolKind' | 'headline' | 'status' | 'durationMs'> {
  /** Its place in the run's counted calls, from 0. */
  index: number;
}

export interface ComparedRow extends Both<ComparedCall | null> {
  /** Its place among all rows, whichever are listed. */
  row: number;
  kind: RowKind;
  changes: DifferingPart[];
}

export interface ComparisonOverview extends Both<Summary> {
  totals: Total[];
  /** The tools whose counts differ, the largest difference first. */
  tools: ComparedTool[];
  counts: Record<RowKind, number>;
  /** All rows before it are the same, so its `row` is also the index of the first differing call in either run. */
  firstDivergence: ComparedRow | null;
}

export type ComparedRows = Paged<ComparedRow>;

export interface WordRun {
  text: string;
  /** Marks the words that differ, in a line that has a similar one opposite. */
  isChanged: boolean;
}

export type DiffRow =
  | { kind: 'same'; text: string }
  | ({ kind: 'changed' } & Both<WordRun[] | null>)
  /** Lines that are equal and far from any change. */
  | { kind: 'skipped'; lines: number };

export interface FieldDiff {
  part: 'arguments' | 'result';
  /** The argument's name, or what else the text is. */
  label: string;
  rows: DiffRow[];
  /** Some of the difference is not in `rows`. */
  isCut: boolean;
}

export interface PairDiff {
  fields: FieldDiff[];
  /** Differing arguments beyond those listed. */
  omittedFields: number;
}
