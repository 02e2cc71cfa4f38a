// Which runs `runs` and `tables` are about: their shared options, and the reading.
import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  causeOf,
  collectRuns,
  type Folded,
  joinScores,
  readScores,
  type RunSettings,
  TRACE_STATUSES,
} from '../../core';
import { quote } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { filterRuns, parseSince, type RunFilter } from '../../core/runs/table/filter';
import type { RunQuestion, RunRow } from '../../core/runs/table/row';
import { configOf, configuredCommand, type TraceFlags } from '../options';
import { EXIT, warn } from '../output';
import { refusalOf } from '../refusals';
import { jobsOption, onAllCores, type ThreadFlags } from '../threads';

export interface SelectionFlags
  extends Omit<TraceFlags, 'trace'>, ThreadFlags, Omit<RunFilter, 'sinceMs'>, RunQuestion {
  since?: number;
  scores?: string;
}

export interface Selection extends Folded {
  /** How many runs the filters left out. */
  filteredOut: number;
}

function sinceOf(text: string): number {
  const ms = parseSince(text, Date.now());
  if (ms === null) throw new InvalidArgumentError('Give an age such as 12h, 7d or 2w, or a date such as 2026-03-01.');
  return ms;
}

export function selectionCommand(program: Command, usage: string, description: string): Command {
  return configuredCommand(program, usage, description)
    .option('--since <when>', 'only runs that were at work since: 12h, 7d, 2w or a date', sinceOf)
    .option('--model <text>', 'only runs of a model with TEXT in its name')
    .addOption(new Option('--status <status>', 'only runs that ended so').choices(TRACE_STATUSES))
    .option('--changed <path>', 'only runs that wrote or edited this file, or one in this folder')
    .option('--ran <regex>', 'only runs with a shell command that matches')
    .option('--text <text>', 'only runs that hold TEXT, in any case')
    .option('--scores <file>', 'join the scores of a JSON object, keyed by path or run id')

    .option('--no-linked', 'count the files of sub-agents as runs of their own')
    .addOption(jobsOption());
}

export function settingsOf(flags: SelectionFlags): RunSettings {
  return { ...configOf(flags), linked: flags.linked, ran: flags.ran, text: flags.text };
}

/** Reads the file at once, so that a mistake in it is told before the traces are read. */
function scorerOf(path: string | undefined): (rows: readonly RunRow[]) => void {
  if (path === undefined) return () => undefined;
  try {
    const given = readScores(path);
    return (rows) => {
      const { scores, unmatched, ambiguous } = joinScores(rows, given);
      for (const [row, score] of scores) row.score = score;
      const tell = ([first, ...others]: string[], fault: string): void => {
        const more = others.length > 0 ? `, as does each of ${plural(others.length, 'more key')}` : '';
        if (first !== undefined) warn(`${path}: ${quote(first, 200)} ${fault}${more}.`);
      };
      tell(unmatched, 'names no run');
      tell(ambiguous, 'is not used, because it names several runs');
    };
  } catch (error) {
    throw refusalOf(path, causeOf(error));
  }
}

async function read(paths: readonly string[], flags: SelectionFlags): Promise<Folded> {
  if (paths.includes('-')) throw refusalOf('-', 'Runs are read from files and folders, so save it to a file first.');
  const folded = await onAllCores(flags, (options) => collectRuns(paths, settingsOf(flags), options));
  const named = new Set(paths.map((path) => resolve(path)));
  for (const { path, reason } of folded.skipped) {
    const isNamed = named.has(resolve(path));
    warn(isNamed ? `${path}: ${reason}` : `${path} is passed over: ${reason}`);
    if (isNamed) process.exitCode = EXIT.refused;
  }
  return folded;
}

function filtered(folded: Folded, filter: RunFilter): Selection {
  const rows = filterRuns(folded.rows, filter);
  return { ...folded, rows, filteredOut: folded.rows.length - rows.length };
}

/** A baseline is older by nature, so `--since` leaves it alone. */
export async function select(
  paths: readonly string[],
  flags: SelectionFlags & { baseline?: string[]; baselineScores?: string },
): Promise<{ current: Selection; baseline: Selection | undefined }> {
  // The rows stay in memory, and V8 would let garbage pile up to three times their size on top.
  setFlagsFromString('--heap-growing-percent=80');
  const [score, scoreBaseline] = [scorerOf(flags.scores), scorerOf(flags.baselineScores)];
  const current = await read(paths, flags);
  const baseline = flags.baseline && (await read(flags.baseline, flags));
  const baselineRows = baseline?.rows ?? [];
  score(flags.baselineScores === undefined ? [...current.rows, ...baselineRows] : current.rows);
  scoreBaseline(baselineRows);
  return {
    current: filtered(current, { ...flags, sinceMs: flags.since }),
    baseline: baseline && filtered(baseline, flags),
  };
}
