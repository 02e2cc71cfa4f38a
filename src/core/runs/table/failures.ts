// What fails across runs, and why.
import { groupBy } from '../../lists';
import type { FailedCall, RunRow, ToolCount } from './row';

export interface ToolTotal extends ToolCount {
  runs: number;
}

export interface FailureGroup {
  tool: string;
  pattern: string;
  runs: number;
  events: { row: RunRow; failure: FailedCall }[];
}

/** The most called first. */
export function toolTotals(rows: readonly RunRow[]): ToolTotal[] {
  const totals = new Map<string, ToolTotal>();
  for (const { name, calls, failed } of rows.flatMap(({ tools }) => tools)) {
    const total = totals.get(name) ?? { name, calls: 0, failed: 0, runs: 0 };
    totals.set(name, { name, calls: total.calls + calls, failed: total.failed + failed, runs: total.runs + 1 });
  }
  return [...totals.values()].sort((a, b) => b.calls - a.calls);
}

/** The most frequent first. */
export function failureGroups(rows: readonly RunRow[]): FailureGroup[] {
  const events = rows.flatMap((row) => row.failures.map((failure) => ({ row, failure })));
  const groups = groupBy(events, ({ failure }) => `${failure.tool}\n${failure.pattern}`);
  return [...groups.values()]
    .map((own) => ({
      tool: own[0].failure.tool,
      pattern: own[0].failure.pattern,
      runs: new Set(own.map(({ row }) => row)).size,
      events: own,
    }))
    .sort((a, b) => b.events.length - a.events.length || b.runs - a.runs);
}
