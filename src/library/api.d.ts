// The library's public types, shipped as they stand. They are written out, so that no change in the core can alter them.
// What a trace doesn't record is null, never 0. Times are in milliseconds, and lines and columns start at 1.

export type Severity = 'error' | 'warning' | 'info';
export type Reading = 'exact' | 'mapped' | 'inferred' | 'partial';
export type RunStatus = 'running' | 'completed' | 'failed' | 'interrupted' | 'unknown';
export type CallStatus = 'ok' | 'error' | 'denied' | 'pending' | 'unanswered' | 'not-run' | 'unknown';
export type DurationBasis = 'measured' | 'elapsed';

export interface Place {
  path: string;
  line: number;
}

export interface Range {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** `agent-trace summary --json`. */
export interface Summary {
  format: string;
  formatLabel: string;
  title: string | null;
  models: string[];
  startedAt: string | null;
  reading: Reading;
  status: RunStatus;
  durationMs: number | null;
  durationBasis: DurationBasis | null;
  waitingMs: number | null;
  modelMs: number | null;
  toolMs: number | null;
  modelTimeIsLowerBound: boolean;
  toolTimeIsLowerBound: boolean;
  rounds: number;
  toolCalls: number;
  failedCalls: number;
  countsAreLowerBound: boolean;
  subAgents: number;
  reasoningChars: number;
  /** As recorded. */
  usage: Record<'inputTokens' | 'outputTokens' | 'cacheReadTokens' | 'cacheWriteTokens' | 'costUsd', number | null>;
  usageIsLowerBound: boolean;
  inputIsLowerBound: boolean;
  outputIsLowerBound: boolean;
  usageNotes: string[];
  cacheAccounting: 'included' | 'separate' | 'unknown';
  promptTokens: number | null;
  estimatedCostUsd: number | null;
  /** The figure that the views show: the recorded cost, or else an estimate. */
  cost: { usd: number | null; isEstimate: boolean; isLowerBound: boolean; notes: string[]; unpricedModels: string[] };
  score: number | null;
  traces: { id: string; label: string; score?: number }[];
  traceId: string | null;
  damaged: boolean;
}

/** An element of `agent-trace calls --json`. */
export interface Call extends Place {
  column: number;
  id: string | null;
  name: string;
  status: CallStatus;
  startMs: number | null;
  durationMs: number | null;
  durationBasis: DurationBasis | null;
  /** The arguments, and the result as it is stored. Only with `full`. */
  input?: unknown;
  output?: unknown;
}

export interface Finding extends Range {
  rule: string;
  severity: Severity;
  message: string;
  related: (Place & Range & { message: string })[];
}

/** An element of `files` in `agent-trace check --format json`. */
export interface FileReport {
  path: string;
  format: string;
  reading: Reading | null;
  findings: Finding[];
  invariants: { name: string; verdict: 'held' | 'violated' | 'not-evaluated'; label: string; reason: string }[];
}

/** `agent-trace overview --json`. */
export interface Overview {
  title: string | null;
  request: string | null;
  lastAnswer: string | null;
  lastAction: (Place & { tool: string; text: string; status: CallStatus }) | null;
  lastTest: (Place & { command: string; outcome: string; words: string | null }) | null;
  filesChanged: number;
  highlights: (Place & { kind: string; text: string; related: Place[] })[];
}

/** `agent-trace profile --json`. */
export interface Profile {
  /** Why there is no profile. */
  unavailable: string | null;
  promptTokens: number | null;
  parts: { kind: string; tool: string | null; carriedTokens: number; estimatedCostUsd: number | null }[];
  largest: (Place & { label: string; addedTokens: number; carriedTokens: number })[];
  cacheMisses: (Place & { round: number; cause: string; tokens: number; extraCostUsd: number | null })[];
}

/** `agent-trace runs --format json`. */
export interface Runs {
  runs: (Summary & { path: string; copies: string[]; errors: number; warnings: number })[];
  skipped: { path: string; reason: string }[];
}

export interface Options {
  /** What `.agent-trace.json` would hold, or the path of such a file. By default, the nearest one. */
  config?: object | string;
  /** False leaves out the files of sub-agents. */
  linked?: boolean;
  signal?: AbortSignal;
}

export interface Trace {
  summary(): Promise<Summary>;
  calls(options?: { full?: boolean }): Promise<Call[]>;
  /** Those in the opened file. `check` has the sub-agents' too. */
  findings(): Promise<Finding[]>;
  /** The opened file first, with the verdict on each declared invariant, then its linked files. */
  check(): Promise<{ files: FileReport[] }>;
  overview(): Promise<Overview>;
  profile(): Promise<Profile>;
  close(): void;
}

/** `trace` picks one run of a file that holds several. Rejects for a file that is no trace, or a mistaken `config`. */
export function openTrace(path: string, options?: Options & { trace?: string }): Promise<Trace>;

/** The runs in these files and folders, with copies folded. */
export function readRuns(paths: string | string[], options?: Options): Promise<Runs>;
