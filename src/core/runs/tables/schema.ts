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
import { whyFailed, maskedLine } from '../row-of';
import { FIGURES } from '../table/figures';
import type { RunRow } from '../table/row';
import { type Column, type Columns, columnsOf, flag, integer, number, text, time } from './columns';

export const SCHEMA_VERSION = 1;

/** One of a run's events, numbered from 1 among the run's own of its kind. */
export interface Numbered<T> {
  item: T;
  position: number;
  trace: Trace;
  pricing: Pricing;
  roundNumbers: ReadonlyMap<Round | null, number>;
}

export const RUN_COLUMNS: Columns<RunRow> = {
  path: text((row) => maskedLine(row.path, Infinity)),
  trace_id: text((row) => row.runId),
  format: text((row) => row.format),
  reading: text((row) => row.reading),
  damaged: flag((row) => row.damaged),
  prompt: text((row) => row.prompt),
  task_key: text((row) => row.taskKey),
  model: text((row) => row.model),
  status: text((row) => row.status),
  score: number((row) => row.score),
  started_at: time((row) => row.startedMs),
  duration_ms: number((row) => row.durationMs),
  cost_usd: number((row) => row.cost.usd),
  cost_is_estimate: flag((row) => row.cost.isEstimate),
  cost_is_lower_bound: flag((row) => row.cost.isLowerBound),
  tokens: integer(FIGURES.tokens),
  prompt_tokens: integer((row) => row.promptTokens),
  input_tokens: integer((row) => row.usage.inputTokens),
  output_tokens: integer((row) => row.usage.outputTokens),
  cache_read_tokens: integer((row) => row.usage.cacheReadTokens),
  cache_write_tokens: integer((row) => row.usage.cacheWriteTokens),
  usage_is_lower_bound: flag((row) => row.usageIsLowerBound),
  rounds: integer((row) => row.rounds),
  tool_calls: integer((row) => row.toolCalls),
  failed_calls: integer((row) => row.failedCalls),
  counts_are_lower_bound: flag((row) => row.countsAreLowerBound),
  sub_agents: integer((row) => row.subAgents),
  files_changed: integer((row) => row.changed.length),
  errors: integer((row) => row.errors),
  warnings: integer((row) => row.warnings),
  highlight: text((row) => row.highlight?.text),
  copies: integer((row) => row.copies.length),
  continues_path: text(({ continues }) => continues && maskedLine(continues.path, Infinity)),
};

const EVENT_COLUMNS: Columns<Numbered<TraceEvent>> = {
  agent: text(({ item }) => maskedLine(item.thread.name)),
  started_at: time(({ item, trace }) => clockTimeOf(trace, item.at)),
  start_ms: number(({ item, trace }) => trace.offsetOf(item.at)),
  duration_ms: number(({ item }) => item.durationMs),
  duration_basis: text(({ item }) => item.basis),
  path: text(({ item }) => maskedLine(item.ref.file.path, Infinity)),
  line: integer(({ item }) => positionOf(item).line),
};

export const ROUND_COLUMNS: Columns<Numbered<Round>> = {
  round: integer(({ position }) => position),
  model: text(({ item }) => item.model && maskedLine(item.model)),
  status: text(({ item }) => item.status),
  prompt_tokens: integer(({ item, trace }) => item.usage && promptTokens(item.usage, trace.traits.cacheAccounting)),
  input_tokens: integer(({ item }) => item.usage?.inputTokens),
  output_tokens: integer(({ item }) => item.usage?.outputTokens),
  cache_read_tokens: integer(({ item }) => item.usage?.cacheReadTokens),
  cache_write_tokens: integer(({ item }) => item.usage?.cacheWriteTokens),
  recorded_cost_usd: number(({ item }) => item.usage?.costUsd),
  estimated_cost_usd: number(({ item, pricing }) => pricing.ofRound(item).estimate.usd),
  ...EVENT_COLUMNS,
};

export const CALL_COLUMNS: Columns<Numbered<Call>> = {
  call: integer(({ position }) => position),
  round: integer(({ item, roundNumbers }) => roundNumbers.get(item.round)),
  call_id: text(({ item }) => item.callId && maskedLine(item.callId)),
  tool: text(({ item }) => maskedLine(item.name)),
  kind: text(({ item }) => readToolUse(item).action.kind),
  headline: text(({ item }) => maskedLine(describeCall(item).headline, Infinity)),
  status: text(({ item }) => statusOf(item)),
  failed: flag(({ item }) => isFailure(item.status)),
  error: text(({ item }) => (isFailure(item.status) ? whyFailed(item) : null)),
  error_pattern: text(({ item }) => (isFailure(item.status) ? patternOf(whyFailed(item)) : null)),
  ...EVENT_COLUMNS,
};

export const FINDING_COLUMNS: Columns<Finding> = {
  rule: text(({ rule }) => rule),
  severity: text(({ severity }) => severity),
  message: text(({ message }) => maskedLine(message, Infinity)),
  path: text(({ ref }) => maskedLine(ref.file.path, Infinity)),
  line: integer(({ ref }) => tokenOf(ref).line),
};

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
