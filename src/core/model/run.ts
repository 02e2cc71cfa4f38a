import type { Fact } from './values';

/** One of the conversations that a file holds: a trace of a span export, a row of a dataset, a sample. */
export interface Run {
  /** Unique in its file. `--trace` takes it. */
  id: string;
  label: string;
  /** As an evaluation recorded it. */
  score?: number;
  metadata?: Fact[];
}
