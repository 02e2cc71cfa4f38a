// Runs as plain data, which can cross a thread and be kept as JSON. Every text is masked, inert and on one line.
import type { PricedSummary } from '../../views/types';

/** Where an event starts. Lines and columns start at 1. */
export interface Spot {
  /** Only where it is not the run's own file, but a sub-agent's. */
  path?: string;
  line: number;
  column: number;
}

export interface ToolCount {
  name: string;
  calls: number;
  failed: number;
}

export interface FailedCall extends Spot {
  tool: string;
  /** The line of its result that tells most. */
  message: string;
  /** The same without its numbers, ids and paths. */
  pattern: string;
  /** The position of its step in the run's history. */
  step: number;
}

export interface ChangedFile extends Spot {
  /** As the run spelled it, made absolute where the log names its working folder. The spot is of the first change. */
  file: string;
}

/** The summary's `traces` is left empty, as a file may hold very many. */
export interface RunRow extends PricedSummary {
  /** Made from what the run did, so it is the same wherever the file lies. Unique among folded rows. */
  key: string;
  path: string;
  /** As the file names it, also where it is the file's only run and so has no `traceId`. */
  runId: string | null;
  prompt: string | null;
  /** Equal for runs of the same whole prompt. */
  taskKey: string | null;
  /** The one that answered most of the main agent's rounds. */
  model: string | null;
  /** Milliseconds since the Unix epoch. */
  startedMs: number | null;
  endedMs: number | null;
  modifiedMs: number;
  /** A record inside its file can't be read, so it is grouped apart and left out of comparisons. */
  isTorn: boolean;
  errors: number;
  warnings: number;
  highlight: { kind: string; text: string; at: Spot } | null;
  tools: ToolCount[];
  failures: FailedCall[];
  changed: ChangedFile[];
  /** Only if it was read with a `RunQuestion`: the first event that answers it, or null if the run doesn't. */
  match?: Spot | null;
  /** The files with a copy or an earlier checkpoint of this run. */
  copies: string[];
  /** For a resumed or forked session: the run whose history it repeats. The row's figures leave that history out. */
  continues: { path: string; steps: number } | null;
}

/** What only the trace's texts can answer, so its files are read again. A run must fit every part. */
export interface RunQuestion {
  /** A regular expression for a shell command. */
  ran?: string;
  text?: string;
}

export interface SkippedFile {
  path: string;
  reason: string;
}
