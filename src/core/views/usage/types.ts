// What the usage queries answer with. Everything here survives JSON.stringify.
import type { RunCost } from '../../analysis/cost/run-cost';
import type { Spend } from '../../analysis/cost/spend';
import type { EventId } from '../../model/values';

/** A round, or `rounds` neighbouring ones; `id` is then the one with the largest context. */
export interface RoundColumn {
  id: EventId;
  firstId: EventId;
  lastId: EventId;
  label: string;
  /** The place of its first round in the chart, from 1. */
  number: number;
  rounds: number;
  /** The first compaction since the column before. */
  compaction?: EventId;
  /** Its largest cache miss, in words. */
  cacheMiss?: { id: EventId; text: string };
}

/** Of several rounds, it shows the mean. */
export interface Column extends RoundColumn, Spend {
  /** Input that was neither read from the cache nor written to it, and all input. Null if the format can't say. */
  freshTokens: number | null;
  contextTokens: number | null;
}

/** A sub-agent goes by the id of its first round, which stays the same while the trace grows. */
export type AgentChoice = EventId | 'main' | 'all';

export interface UsageSeries {
  /** Whose rounds these are. It differs from the agent asked for if that has no usage to show. */
  agent: AgentChoice;
  rounds: number;
  roundsPerColumn: number;
  columns: Column[];
  peakContextTokens: number | null;
  total: Spend;
  /** A compaction that no round has followed yet. */
  lastCompaction: EventId | null;
}

export interface SpendRow extends Spend {
  name: string;
  /** Where its work starts. */
  id: EventId | null;
  rounds: number;
}

export interface ModelRow extends SpendRow {
  totalMs: number | null;
}

export interface AgentRow extends SpendRow {
  /** Null for an agent with no rounds. */
  choice: AgentChoice | null;
  /** What it was asked to do. */
  task: string;
  calls: number;
  failedCalls: number;
}

export interface ToolRow {
  name: string;
  /** Its first call. */
  id: EventId;
  calls: number;
  /** Null if no call's outcome is recorded. */
  failedCalls: number | null;
  firstFailure: EventId | null;
  /** The calls whose duration is known, which are all that the times cover. */
  timedCalls: number;
  /** The calls that only waited for the person, which are not among those. */
  waits: number;
  totalMs: number | null;
  medianMs: number | null;
  slowestMs: number | null;
  slowest: EventId | null;
}

export interface OutputSize {
  /** The `id` of the tool's row. */
  tool: EventId;
  bytes: number;
  largest: EventId;
}

/** The largest rows, and how many more there are. */
export interface Capped<Row> {
  rows: Row[];
  omitted: number;
}

export interface UsageTables {
  models: Capped<ModelRow>;
  /** Empty in a run with no sub-agents. */
  agents: Capped<AgentRow>;
  cost: RunCost;
  /** Which prices its rounds and rows used, where the run's cost is recorded only as a whole. */
  partsNote: string | null;
  /** What is wrong with the setting, a sentence each. */
  priceMistakes: string[];
}
