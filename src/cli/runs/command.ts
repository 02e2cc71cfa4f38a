import { type Command, InvalidArgumentError, Option } from 'commander';
import { jsonPieces, Refusal, runsCsv, runsJson, type RunsReport } from '../../core';
import { FIGURE_NAMES } from '../../core/runs/table/figures';
import { compareRuns, parseTolerance, type Tolerance } from '../../core/runs/table/gate';
import { type Grouping, GROUPINGS } from '../../core/runs/table/groups';
import { SORT_KEYS, type SortKey, sortRuns } from '../../core/runs/table/sort';
import { EXIT, printLines, printPieces, warn } from '../output';
import { failureBlocks, runBlocks } from './blocks';
import { gateBlocks, nothingComparedText } from './gate-blocks';
import { select, selectionCommand, type SelectionFlags } from './selection';
import { blockLines } from './sheet';

const FORMATS = ['text', 'json', 'csv', 'markdown'] as const;

interface RunsFlags extends SelectionFlags {
  format: (typeof FORMATS)[number];
  json?: boolean;
  groupBy?: Grouping;
  sort?: SortKey;
  reverse?: boolean;
  failures?: boolean;
  baseline?: string[];
  maxIncrease?: Tolerance[];
  maxDecrease?: Tolerance[];
}

function tolerancesOf(direction: Tolerance['direction']): (text: string, earlier?: Tolerance[]) => Tolerance[] {
  const parse = (part: string): Tolerance => {
    const tolerance = parseTolerance(part, direction);
    if (tolerance) return tolerance;
    throw new InvalidArgumentError(
      `Give a figure and a limit, such as cost=25%. The figures: ${FIGURE_NAMES.join(', ')}.`,
    );
  };
  return (text, earlier = []) => [...earlier, ...text.split(',').map(parse)];
}

async function runs(paths: string[], flags: RunsFlags): Promise<void> {
  const { groupBy, sort, failures } = flags;
  const tolerances = [...(flags.maxIncrease ?? []), ...(flags.maxDecrease ?? [])];
  if (tolerances.length > 0 && !flags.baseline) throw new Refusal('--max-increase and --max-decrease need --baseline.');
  const { current, baseline } = await select(paths, flags);
  if (sort) current.rows = sortRuns(current.rows, sort, flags.reverse ? 'reversed' : undefined);
  else if (flags.reverse) current.rows.reverse();

  const gate = baseline && compareRuns(baseline.rows, current.rows, tolerances, groupBy);
  if (gate?.verdict === 'exceeded') process.exitCode ??= EXIT.findings;
  if (gate?.verdict === 'not-compared') {
    warn(nothingComparedText(gate, baseline?.rows.length ?? 0, current.rows.length));
    process.exitCode = EXIT.refused;
  }

  const report: RunsReport = { ...current, groupBy, gate };
  const format = flags.json ? 'json' : flags.format;
  if (format === 'json') return printPieces(jsonPieces(runsJson(report)));
  if (format === 'csv') return printPieces(await runsCsv(report, failures));
  const blocks = gate
    ? gateBlocks(gate, baseline.rows, current.rows, groupBy !== undefined)
    : failures
      ? failureBlocks(current)
      : runBlocks(current, flags);
  return printLines(blockLines(blocks, format));
}

export function addRuns(program: Command): void {
  selectionCommand(program, 'runs <paths...>', 'list the runs of files and folders, or compare them with a baseline')
    .addOption(new Option('--format <format>', 'the output').choices(FORMATS).default('text'))
    .option('--json', 'the same as --format json')
    .addOption(new Option('--group-by <key>', 'print medians for each group').choices(GROUPINGS))
    .addOption(new Option('--sort <key>', 'sort numbers from the largest, and words from A').choices(SORT_KEYS))
    .option('--reverse', 'reverse the order')
    .option('--failures', 'print the calls by tool, and every kind of failure')
    .option('--baseline <path>', 'compare with these runs', (path, earlier: string[] = []) => [...earlier, path])
    .option('--baseline-scores <file>', 'the scores of the baseline, if --scores does not have them')
    .option('--max-increase <figure=limit>', 'exit 1 if it rose by more, as in cost=25%', tolerancesOf('increase'))
    .option('--max-decrease <figure=limit>', 'exit 1 if it fell by more, as in score=5%', tolerancesOf('decrease'))
    .action(runs);
}
