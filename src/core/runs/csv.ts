// `runs --format csv`: the comparison, the failures, the groups or the runs, whichever was asked for.
import { placeOf, type RunsReport } from './report';
import { maskedLine } from './row-of';
import { type FailureGroup, failureGroups } from './table/failures';
import { FIGURE_NAMES } from './table/figures';
import type { Compared } from './table/gate';
import { groupRuns, type RunGroup } from './table/groups';
import type { RunRow } from './table/row';
import { typicalOf } from './table/words';
import { cellsOf, type Columns, columnsOf, integer, number, text } from './tables/columns';
import { csvEncoder } from './tables/encoders';
import { RUN_COLUMNS } from './tables/schema';

const KEYED_RUN_COLUMNS: Columns<RunRow> = { ...RUN_COLUMNS, run_key: text(({ key }) => key) };

const GROUP_COLUMNS: Columns<RunGroup> = {
  key: text(({ label }) => label),
  runs: integer(({ rows }) => rows.length),
  ...Object.fromEntries(
    FIGURE_NAMES.flatMap((figure) =>
      (['known', 'total', 'mean', 'low', 'median', 'high'] as const).map(
        (part): [string, Columns<RunGroup>[string]] => [
          `${figure}_${part}`,
          number(({ spreads }) => spreads[figure]?.[part]),
        ],
      ),
    ),
  ),
};

const FAILURE_COLUMNS: Columns<FailureGroup['events'][number]> = {
  tool: text(({ failure }) => failure.tool),
  error_pattern: text(({ failure }) => failure.pattern),
  error: text(({ failure }) => failure.message),
  path: text(({ row, failure }) => maskedLine(placeOf(row, failure).path, Infinity)),
  line: integer(({ failure }) => failure.line),
  run_key: text(({ row }) => row.key),
};

const COMPARED_COLUMNS: Columns<Compared> = {
  group: text(({ group }) => group),
  figure: text(({ figure }) => figure),
  baseline: number(({ figure, baseline }) => baseline && typicalOf(figure, baseline)),
  baseline_runs: integer(({ baseline }) => baseline?.known ?? 0),
  current: number(({ figure, current }) => current && typicalOf(figure, current)),
  current_runs: integer(({ current }) => current?.known ?? 0),
  change: number(({ change }) => change),
  verdict: text(({ verdict }) => verdict),
};

async function csvOf<T>(columns: Columns<T>, items: readonly T[]): Promise<Iterable<string>> {
  const encoder = await csvEncoder(columnsOf(columns));
  function* lines(): Iterable<string> {
    yield encoder.encode([]);
    for (const item of items) yield encoder.encode([cellsOf(columns, item)]);
  }
  return lines();
}

export function runsCsv({ rows, groupBy, gate }: RunsReport, listsFailures = false): Promise<Iterable<string>> {
  if (gate) return csvOf(COMPARED_COLUMNS, gate.comparisons);
  if (listsFailures)
    return csvOf(
      FAILURE_COLUMNS,
      failureGroups(rows).flatMap(({ events }) => events),
    );
  return groupBy ? csvOf(GROUP_COLUMNS, groupRuns(rows, groupBy)) : csvOf(KEYED_RUN_COLUMNS, rows);
}
