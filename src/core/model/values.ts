// Plain values that the model, the queries and the views share. Unknown is always null, never 0.

export type EventId = number;

export const TRACE_STATUSES = ['completed', 'failed', 'interrupted', 'running', 'unknown'] as const;
export type TraceStatus = (typeof TRACE_STATUSES)[number];

export const CALL_STATUSES = ['ok', 'error', 'denied', 'pending', 'unanswered', 'not-run', 'unknown'] as const;
export type CallStatus = (typeof CALL_STATUSES)[number];

export function isFailure(status: CallStatus): boolean {
  return status === 'error' || status === 'denied';
}

/** `open` has no end in the file yet; `retried` was thrown away and asked again; `cut-off` was overtaken mid-stream. */
export type RoundStatus = 'open' | 'completed' | 'failed' | 'retried' | 'interrupted' | 'cut-off';

/** Why a response ended. `finished` is any normal end, with an answer or with calls. */
export type StopReason =
  'finished' | 'token-limit' | 'context-limit' | 'refusal' | 'failed' | 'interrupted' | 'retried' | 'cut-off';

/** `measured` was recorded as a duration; `elapsed` lies between two timestamps and may include a wait for approval. */
export type DurationBasis = 'measured' | 'elapsed';

export const EVENT_KINDS = [
  'user',
  'round',
  'reasoning',
  'text',
  'call',
  'result',
  'marker',
  'step',
  'note',
  'fold',
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

export type MarkerType =
  | 'system'
  | 'command'
  | 'notification'
  | 'compaction'
  | 'interruption'
  | 'refusal'
  | 'model-change'
  | 'rewind'
  | 'error'
  | 'damage'
  | 'info';

/** Counts as the format records them; `CacheAccounting` says how they relate. Output includes reasoning. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  cacheReadTokens: number | null;
  cacheWriteTokens: number | null;
  costUsd: number | null;
}

export const USAGE_FIELDS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'costUsd'] as const;

/** Whether cached tokens are counted beside `inputTokens` or inside it. */
export type CacheAccounting = 'separate' | 'included' | 'unknown';

/** One labelled value. A null value reads "not recorded". */
export interface Fact {
  label: string;
  value: string | null;
  /** How well the value is evidenced, in the producer's word: observed, partial, missing. */
  state?: string;
  /** The method or a caveat. */
  note?: string;
  inHover?: boolean;
}

/** Format-specific detail in a form that every view can show. */
export interface Section {
  title: string;
  facts?: Fact[];
  items?: string[];
  /** A dump of the record's fields, which a printed transcript leaves out as it does notes. */
  isRaw?: boolean;
}

/** How far a trace was understood: by its own reader, by the user's mapping, by a guess, or only in part. */
export type Reading = 'exact' | 'mapped' | 'inferred' | 'partial';

export function isDoubtful(reading: Reading): boolean {
  return reading === 'inferred' || reading === 'partial';
}

export type Severity = 'error' | 'warning' | 'info';
export type Verdict = 'held' | 'violated' | 'not-evaluated';
