import type { Command } from 'commander';
import {
  type Both,
  checkTrace,
  type ComparedCall,
  type ComparedRow,
  Comparison,
  recordedCostOf,
  type DiffRow,
  pairDiff,
  type WordRun,
  Refusal,
} from '../../core';
import {
  countsText,
  divergenceText,
  formatDifference,
  formatRelative,
  formatTotal,
  rowText,
  verdictOf,
} from '../../core/compare/words';
import { oneLine } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { readToShow } from '../input';
import { configOf, traceCommand, type TraceFlags } from '../options';
import { paint, paintStatus, printLines, toJson } from '../output';

interface Flags extends TraceFlags {
  json?: boolean;
  brief?: boolean;
  traceB?: string;
}

const SIGNS = { same: '=', changed: '~', 'only-a': '-', 'only-b': '+' };
const INDENT = '      ';

function jsonOf({ overview, rows }: Comparison): unknown {
  const { a, b, firstDivergence, totals, counts } = overview;
  return {
    a,
    b,
    firstDivergence: firstDivergence && { a: firstDivergence.row, b: firstDivergence.row },
    totals: Object.fromEntries(
      [...totals, recordedCostOf(overview)].map(({ id, a, b, difference, note }) => [id, { a, b, difference, note }]),
    ),
    counts,
    rows: rows.map(({ kind, a, b, changes }) => ({ kind, a: a?.index ?? null, b: b?.index ?? null, changes })),
  };
}

function* totalLines({ overview }: Comparison, paths: Both<string>): Iterable<string> {
  for (const side of ['a', 'b'] as const) {
    const { models, formatLabel, status } = overview[side];
    const about = [...models, formatLabel, status === 'unknown' ? '' : status].filter(Boolean).join(' · ');
    yield `${paint.bold(side.toUpperCase())}  ${oneLine(paths[side], Infinity)}  ${paint.dim(about)}`;
  }
  const line = (label: string, a: string, b: string, difference: string, relative = ''): string =>
    `${label.padEnd(21)}${a.padStart(13)} ${b.padStart(13)} ${difference.padStart(13)}  ${relative}`.trimEnd();
  yield `\n${paint.dim(line('', 'A', 'B', 'B − A'))}`;
  for (const total of overview.totals) {
    const [a, b] = [formatTotal(total, 'a'), formatTotal(total, 'b')];
    yield line(total.label, a, b, formatDifference(total), formatRelative(total));
  }
  for (const { note } of overview.totals) if (note) yield paint.dim(note);
  yield `\n${[verdictOf(overview.totals), divergenceText(overview)].filter(Boolean).join('\n')}`;
}

function callText(side: string, { index, name, headline, status }: ComparedCall): string {
  const outcome = status === 'ok' || status === 'unknown' ? '' : ` ${paintStatus(status, `[${status}]`)}`;
  return `${side}${index + 1} ${paint.bold(name)}${outcome} ${headline}`.trimEnd();
}

/** As in a unified diff, a run of changed lines shows all of A's and then all of B's. */
function* unified(rows: DiffRow[]): Iterable<string> {
  const joined = (pieces: WordRun[]): string => pieces.map(({ text }) => text.replaceAll('\n', ' ')).join('');
  const added: string[] = [];
  for (const row of rows) {
    if (row.kind === 'changed') {
      if (row.a) yield paint.red(`- ${joined(row.a)}`);
      if (row.b) added.push(paint.green(`+ ${joined(row.b)}`));
      continue;
    }
    yield* added.splice(0);
    yield row.kind === 'same'
      ? `  ${row.text.replaceAll('\n', ' ')}`
      : paint.dim(`  … ${plural(row.lines, 'equal line')}`);
  }
  yield* added;
}

function* changedLines(comparison: Comparison, row: ComparedRow): Iterable<string> {
  const { fields, omittedFields } = pairDiff(comparison.callsAt(row.row));
  for (const { label, rows, isCut } of fields) {
    yield paint.cyan(`    ${label}`);
    for (const line of unified(rows)) yield INDENT + line;
    if (isCut) yield paint.dim(`${INDENT}  … more differs; "agent-trace show" prints the whole text`);
  }
  if (omittedFields > 0) yield paint.dim(`    … and ${plural(omittedFields, 'more argument')}`);
}

function* rowLines(comparison: Comparison, { brief }: Flags): Iterable<string> {
  if (!comparison.overview.firstDivergence) return;
  yield `\nCalls: ${countsText(comparison.overview.counts)}`;
  for (const row of comparison.rows) {
    const { kind, a, b } = row;
    const sign = SIGNS[kind];
    if (a && b && kind === 'same') yield paint.dim(`${sign} A${a.index + 1} ${callText('B', b)}`);
    else if (a && b) {
      yield `${sign} ${callText('A', a)}\n  ${callText('B', b)}\n  ${paint.yellow(`differs in ${rowText(row)}`)}`;
      if (!brief) yield* changedLines(comparison, row);
    } else if (a) yield `${paint.red(sign)} ${callText('A', a)}`;
    else if (b) yield `${paint.green(sign)} ${callText('B', b)}`;
  }
}

export function addDiff(program: Command): void {
  traceCommand(program, 'diff <a> <b>', 'compare two runs: their totals, and their calls aligned')
    .option('--json', 'print JSON')
    .option('--brief', 'leave out the diffs of arguments and results')
    .option('--trace-b <id>', 'pick another trace of B than of A')
    .action(async (a: string, b: string, flags: Flags) => {
      if (a === '-' && b === '-') throw new Refusal('Only one of the two runs can come from standard input.');
      const first = await readToShow(a, flags);
      const second = await readToShow(b, { ...flags, trace: flags.traceB ?? flags.trace });
      const options = configOf(flags);
      const comparison = new Comparison({ a: await checkTrace(first, options), b: await checkTrace(second, options) });
      const verify = (): void => [first, second].forEach((run) => run.verify());
      if (flags.json) return printLines([toJson(jsonOf(comparison))], verify);
      await printLines(totalLines(comparison, { a, b }), verify);
      await printLines(rowLines(comparison, flags), verify);
    });
}
