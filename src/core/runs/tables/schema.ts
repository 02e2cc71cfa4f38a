// The columns of `agent-trace tables`. Within a version, columns are only ever added.
import type { Pricing } from '../../analysis/cost/pricing';
import { readToolUse } from '../../analysis/tools';
import { promptTokens } from '../../analysis/usage/context';
import { positionOf, tokenOf } from '../../analysis/location';
import { clockTimeOf } from '../../analysis/time/clock-time';
import { type Call, type Round, statusOf, type TraceEvent } from '../../model/events';
import type { Trace } from '../../model/trace';
import { isFailure } from '../../model/values';
import type { Finding } from '../../rules/finding';
import { describeCall } from '../../views/cards';
import { patternOf } from '../failure-message';
import { messageOf, shown } from '../row-of';
import { FIGURES } from '../table/figures';
import type { RunRow } from '../table/row';

export const SCHEMA_VERSION = 1;

/** A `time` is in milliseconds since the Unix epoch. */
export type ColumnType = 'text' | 'integer' | 'number' | 'boolean' | 'time';
export type Cell = string | number | boolean | null;
export type Columns<T> = Record<string, [ColumnType, (item: T) => Cell | undefined]>;

/** One of a run's events, numbered from 1 among the run's own of its kind. */
export interface Numbered<T> {
  item: T;
  number: number;
  trace: Trace;
  pricing: Pricing;
  roundNumbers: ReadonlyMap<Round | null, number>;
}

export const RUN_COLUMNS: Columns<RunRow> = {
  path: ['text', (row) => shown(row.path, Infinity)],
  trace_id: ['text', (row) => row.runId],
  format: ['text', (row) => row.format],
  reading: ['text', (row) => row.reading],
  damaged: ['boolean', (row) => row.damaged],
  prompt: ['text', (row) => row.prompt],
  task_key: ['text', (row) => row.taskKey],
  model: ['text', (row) => row.model],
  status: ['text', (row) => row.status],
  score: ['number', (row) => row.score],
  started_at: ['time', (row) => row.startedMs],
  duration_ms: ['number', (row) => row.durationMs],
  cost_usd: ['number', (row) => row.cost.usd],
  cost_is_estimate: ['boolean', (row) => row.cost.isEstimate],
  cost_is_lower_bound: ['boolean', (row) => row.cost.isLowerBound],
  tokens: ['integer', FIGURES.tokens],
  prompt_tokens: ['integer', (row) => row.promptTokens],
  input_tokens: ['integer', (row) => row.usage.inputTokens],
  output_tokens: ['integer', (row) => row.usage.outputTokens],
  cache_read_tokens: ['integer', (row) => row.usage.cacheReadTokens],
  cache_write_tokens: ['integer', (row) => row.usage.cacheWriteTokens],
  usage_is_lower_bound: ['boolean', (row) => row.usageIsLowerBound],
  rounds: ['integer', (row) => row.rounds],
  tool_calls: ['integer', (row) => row.toolCalls],
  failed_calls: ['integer', (row) => row.failedCalls],
  counts_are_lower_bound: ['boolean', (row) => row.countsAreLowerBound],
  sub_agents: ['integer', (row) => row.subAgents],
  files_changed: ['integer', (row) => row.changed.length],
  errors: ['integer', (row) => row.errors],
  warnings: ['integer', (row) => row.warnings],
  highlight: ['text', (row) => row.highlight?.text],
  copies: ['integer', (row) => row.copies.length],
  continues_path: ['text', ({ continues }) => continues && shown(continues.path, Infinity)],
};

const EVENT_COLUMNS: Columns<Numbered<TraceEvent>> = {
  agent: ['text', ({ item }) => shown(item.thread.name)],
  started_at: ['time', ({ item, trace }) => clockTimeOf(trace, item.at)],
  start_ms: ['number', ({ item, trace }) => trace.offsetOf(item.at)],
  duration_ms: ['number', ({ item }) => item.durationMs],
  duration_basis: ['text', ({ item }) => item.basis],
  path: ['text', ({ item }) => shown(item.ref.file.path, Infinity)],
  line: ['integer', ({ item }) => positionOf(item).line],
};

export const ROUND_COLUMNS: Columns<Numbered<Round>> = {
  round: ['integer', ({ number }) => number],
  model: ['text', ({ item }) => item.model && shown(item.model)],
  status: ['text', ({ item }) => item.status],
  prompt_tokens: ['integer', ({ item, trace }) => item.usage && promptTokens(item.usage, trace.traits.cacheAccounting)],
  input_tokens: ['integer', ({ item }) => item.usage?.inputTokens],
  output_tokens: ['integer', ({ item }) => item.usage?.outputTokens],
  cache_read_tokens: ['integer', ({ item }) => item.usage?.cacheReadTokens],
  cache_write_tokens: ['integer', ({ item }) => item.usage?.cacheWriteTokens],
  recorded_cost_usd: ['number', ({ item }) => item.usage?.costUsd],
  estimated_cost_usd: ['number', ({ item, pricing }) => pricing.ofRound(item).estimate.usd],
  ...EVENT_COLUMNS,
};

export const CALL_COLUMNS: Columns<Numbered<Call>> = {
  call: ['integer', ({ number }) => number],
  round: ['integer', ({ item, roundNumbers }) => roundNumbers.get(item.round)],
  call_id: ['text', ({ item }) => item.callId && shown(item.callId)],
  tool: ['text', ({ item }) => shown(item.name)],
  kind: ['text', ({ item }) => readToolUse(item).action.kind],
  headline: ['text', ({ item }) => shown(describeCall(item).headline, Infinity)],
  status: ['text', ({ item }) => statusOf(item)],
  failed: ['boolean', ({ item }) => isFailure(item.status)],
  error: ['text', ({ item }) => (isFailure(item.status) ? messageOf(item) : null)],
  error_pattern: ['text', ({ item }) => (isFailure(item.status) ? patternOf(messageOf(item)) : null)],
  ...EVENT_COLUMNS,
};

export const FINDING_COLUMNS: Columns<Finding> = {
  rule: ['text', ({ rule }) => rule],
  severity: ['text', ({ severity }) => severity],
  message: ['text', ({ message }) => shown(message, Infinity)],
  path: ['text', ({ ref }) => shown(ref.file.path, Infinity)],
  line: ['integer', ({ ref }) => tokenOf(ref).line],
};

export function cellsOf<T>(columns: Columns<T>, item: T): Cell[] {
  return Object.values(columns).map(([, read]) => read(item) ?? null);
}

export type Column = [name: string, type: ColumnType];

export function columnsOf(columns: Columns<never>): Column[] {
  return Object.entries(columns).map(([name, [type]]) => [name, type]);
}

/** Every row starts with these. */
const SHARED: Column[] = [
  ['run_key', 'text'],
  ['exported_at', 'time'],
  ['schema_version', 'integer'],
];

export const TABLES = {
  runs: [...SHARED, ...columnsOf(RUN_COLUMNS)],
  rounds: [...SHARED, ...columnsOf(ROUND_COLUMNS)],
  calls: [...SHARED, ...columnsOf(CALL_COLUMNS)],
  findings: [...SHARED, ...columnsOf(FINDING_COLUMNS)],
};

export type TableName = keyof typeof TABLES;
