// What `runs` says in text and in Markdown.
import { placeOf } from '../../core';
import { clip, dotted, oneLine, spaced } from '../../core/display/text';
import { formatCount, formatShare, plural } from '../../core/display/units';
import { READING_WORDS, sentenceCase } from '../../core/display/words';
import { failureGroups, toolTotals } from '../../core/runs/table/failures';
import { type Figure, FIGURE_NAMES, type Spread } from '../../core/runs/table/figures';
import { changeOf } from '../../core/runs/table/filter';
import { type Grouping, groupRuns, localTime, type RunGroup, spreadsOf } from '../../core/runs/table/groups';
import type { RunRow, Spot } from '../../core/runs/table/row';
import {
  figureText,
  findingsText,
  rangeText,
  totalMarks,
  typicalName,
  typicalText,
  valueText,
} from '../../core/runs/table/words';
import { atLeast } from '../../core/views/words';
import type { Selection } from './selection';
import { type Block, type Sheet, type SheetColumn, sheetOf } from './sheet';

const PROMPT_CHARS = 100;
const BRIEF_FAILURES = 5;

function pathText(path: string): string {
  return oneLine(path, Infinity);
}

function spotText(row: RunRow, spot: Spot): string {
  const { path, line, column } = placeOf(row, spot);
  return `${pathText(path)}:${line}:${column}`;
}

function remarksOn(row: RunRow, changed: string | undefined): string | null {
  const { copies, continues, match } = row;
  const change = changed === undefined ? undefined : changeOf(row, changed);
  const others = copies.length > 1 ? ` and ${formatCount(copies.length - 1)} more` : '';
  const remarks = dotted(
    change && `changed ${change.file} at ${spotText(row, change)}`,
    match && `matches at ${spotText(row, match)}`,
    copies[0] !== undefined && `also in ${pathText(copies[0])}${others}`,
    continues &&
      `continues ${pathText(continues.path)}, which counts the ${plural(continues.steps, 'round')} that they share`,
  );
  return remarks || null;
}

function runsSheet(rows: readonly RunRow[], changed: string | undefined): Sheet {
  const doubts = (row: RunRow): string => dotted(READING_WORDS[row.reading]?.tag, row.damaged && 'damaged');
  return sheetOf(rows, [
    { title: 'Start', cell: ({ startedMs }) => (startedMs === null ? null : localTime(startedMs)) },
    { title: 'Model', cell: ({ model }) => model && clip(model, 32) },
    { title: 'Outcome', cell: ({ status }) => (status === 'unknown' ? null : status) },
    ...FIGURE_NAMES.map((figure) => ({
      title: sentenceCase(figure),
      cell: (row: RunRow) => figureText(row, figure),
      isNumber: true,
    })),
    { title: 'Findings', cell: findingsText },
    {
      title: 'Run',
      cell: (row) =>
        spaced(pathText(row.path), row.traceId !== null && `#${row.runId}`, doubts(row) && `(${doubts(row)})`),
    },
    { title: 'Prompt', cell: ({ prompt }) => prompt && `“${clip(prompt, PROMPT_CHARS)}”`, isNote: true },
    { title: 'Worth a look', cell: ({ highlight }) => highlight?.text ?? null, isNote: true },
    { title: 'Remarks', cell: (row) => remarksOn(row, changed), isNote: true },
  ]);
}

/** "$0.0072 ($0.0051–$0.0090; 5 of 7)". */
function spreadText(figure: Figure, spread: Spread, runs: number): string {
  const aside = [figure !== 'score' && rangeText(figure, spread), spread.known < runs && `${spread.known} of ${runs}`];
  const words = aside.filter(Boolean).join('; ');
  return spaced(typicalText(figure, spread), words && `(${words})`);
}

export function groupText(label: string | null): string {
  return label === null ? '(not recorded)' : oneLine(label, 80);
}

function groupsSheet(groups: readonly RunGroup[], by: Grouping): Sheet {
  const total = (figure: Figure, title = sentenceCase(figure)): SheetColumn<RunGroup> => ({
    title,
    cell: ({ spreads: { [figure]: spread }, rows }) =>
      spread && valueText(figure, spread.total, totalMarks(spread, rows.length)),
    isNumber: true,
  });
  const typical = (figure: Figure): SheetColumn<RunGroup> => ({
    title: sentenceCase(typicalName(figure)),
    cell: ({ spreads: { [figure]: spread }, rows }) => spread && spreadText(figure, spread, rows.length),
  });
  return sheetOf(groups, [
    { title: sentenceCase(by), cell: ({ label }) => groupText(label) },
    { title: 'Runs', cell: ({ rows }) => formatCount(rows.length), isNumber: true },
    total('calls'),
    total('failures'),
    ...(by === 'tool'
      ? []
      : [total('cost', 'Total cost'), ...(['score', 'cost', 'duration', 'tokens'] as const).map(typical)]),
  ]);
}

function totalsText({ rows, filteredOut, skipped, otherFiles }: Selection): string {
  const spreads = spreadsOf(rows);
  const { cost, calls, failures } = spreads;
  const copies = rows.reduce((sum, row) => sum + row.copies.length, 0);
  const typical = (['cost', 'duration', 'score'] as const).map((figure) => {
    const spread = spreads[figure];
    return spread && `${typicalName(figure)} ${spreadText(figure, spread, rows.length)}`;
  });
  const lines = [
    dotted(
      rows.length > 0 ? plural(rows.length, 'run') : filteredOut > 0 ? 'No run fits the filters' : 'No runs were found',
      cost &&
        `${valueText('cost', cost.total, cost)} in all${cost.known < rows.length ? ` for the ${formatCount(cost.known)} with a cost` : ''}`,
      calls &&
        failures &&
        `${atLeast(calls.isLowerBound, plural(calls.total, 'call'))}, ${valueText('failures', failures.total, failures)} failed`,
    ),
    rows.length > 1 && dotted(...typical),
    dotted(
      filteredOut > 0 && `${plural(filteredOut, 'run')} filtered out`,
      copies > 0 && `${plural(copies, 'copy or earlier checkpoint', 'copies or earlier checkpoints')} folded`,
      skipped.length > 0 && `${plural(skipped.length, 'file')} could not be read`,
      otherFiles.length > 0 && `${plural(otherFiles.length, 'other JSON file')} in no known format`,
    ),
  ];
  return lines.filter(Boolean).join('\n');
}

function failuresSheet(rows: readonly RunRow[], isBrief: boolean): Block[] {
  const groups = failureGroups(rows);
  const shown = isBrief ? groups.slice(0, BRIEF_FAILURES) : groups;
  const sheet = sheetOf(shown, [
    { title: 'Failed', cell: ({ events }) => formatCount(events.length), isNumber: true },
    { title: 'In runs', cell: ({ runs }) => formatCount(runs), isNumber: true },
    { title: 'Tool', cell: ({ tool }) => tool },
    { title: 'Message', cell: ({ pattern }) => pattern },
    {
      title: 'Where',
      cell: ({ events }) => {
        const listed = events.slice(0, isBrief ? 1 : 3).map(({ row, failure }) => spotText(row, failure));
        return spaced(listed.join(', '), events.length > listed.length && `and ${events.length - listed.length} more`);
      },
      isNote: true,
    },
  ]);
  const rest = groups.length - shown.length;
  return [sheet, rest > 0 ? `${plural(rest, 'more kind')} of failure; --failures lists them.` : ''];
}

export function failureBlocks(selection: Selection): Block[] {
  const tools = sheetOf(toolTotals(selection.rows), [
    { title: 'Tool', cell: ({ name }) => name },
    { title: 'Runs', cell: ({ runs }) => formatCount(runs), isNumber: true },
    { title: 'Calls', cell: ({ calls }) => formatCount(calls), isNumber: true },
    { title: 'Failed', cell: ({ failed }) => formatCount(failed), isNumber: true },
    { title: 'Share', cell: ({ failed, calls }) => formatShare(failed / calls), isNumber: true },
  ]);
  return [tools, ...failuresSheet(selection.rows, false), totalsText(selection)];
}

export function runBlocks(
  selection: Selection,
  { groupBy, changed }: { groupBy?: Grouping; changed?: string },
): Block[] {
  const { rows } = selection;
  if (!groupBy) return [runsSheet(rows, changed), ...failuresSheet(rows, true), totalsText(selection)];
  const legend = 'In brackets: the range of the middle half, and how many runs record the figure if not all do.';
  const hasLegend = groupBy !== 'tool' && rows.length > 0;
  return [groupsSheet(groupRuns(rows, groupBy), groupBy), hasLegend ? legend : '', totalsText(selection)];
}
