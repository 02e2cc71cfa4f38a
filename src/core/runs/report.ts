// `runs --format json`. Its lists are made as they are written.
import { type LazyJson, lazyList, lazyObject } from '../export/json';
import type { Folded } from './folding/fold';
import { type FailureGroup, failureGroups, toolTotals } from './table/failures';
import type { Gate } from './table/gate';
import { type Grouping, groupRuns, type RunGroup, spreadsOf } from './table/groups';
import type { RunRow, Spot } from './table/row';

export interface RunsReport extends Pick<Folded, 'rows' | 'skipped' | 'otherFiles'> {
  groupBy?: Grouping;
  gate?: Gate;
}

export function placeOf(row: RunRow, { path = row.path, line, column }: Spot): Required<Spot> {
  return { path, line, column };
}

export function runEntry(row: RunRow): object {
  const { taskKey: _, startedMs: _s, endedMs: _e, modifiedMs: _m, tools: _t, failures: _f, ...own } = row;
  const { highlight, changed, match } = row;
  return {
    ...own,
    highlight: highlight && { kind: highlight.kind, text: highlight.text, ...placeOf(row, highlight.at) },
    changed: changed.map(({ file }) => file),
    ...(match ? { match: placeOf(row, match) } : {}),
  };
}

export function groupEntry({ label, rows, spreads }: RunGroup): object {
  return {
    key: label,
    runs: rows.length,
    medianCostUsd: spreads.cost?.median ?? null,
    medianDurationMs: spreads.duration?.median ?? null,
    toolCalls: spreads.calls?.total ?? 0,
    failedCalls: spreads.failures?.total ?? 0,
    meanScore: spreads.score?.mean ?? null,
    figures: spreads,
  };
}

function failureEntry({ tool, pattern, runs, events }: FailureGroup): LazyJson {
  const places = lazyList(events, ({ row, failure }) => ({
    run: row.key,
    traceId: row.traceId,
    ...placeOf(row, failure),
    message: failure.message,
  }));
  return lazyObject({ tool, pattern, calls: events.length, runs, events: places });
}

export function runsJson({ rows, groupBy, gate, skipped, otherFiles }: RunsReport): LazyJson {
  return lazyObject({
    runs: lazyList(rows, runEntry),
    figures: spreadsOf(rows),
    groups: groupBy && lazyList(groupRuns(rows, groupBy), groupEntry),
    baseline: gate,
    tools: toolTotals(rows),
    failures: lazyList(failureGroups(rows), failureEntry),
    skipped,
    otherFiles,
  });
}
