import { type Command, InvalidArgumentError } from 'commander';
import { Inspection, type Profile, runQuery } from '../../core';
import { dotted } from '../../core/display/text';
import { formatCount, formatShare } from '../../core/display/units';
import { estimateText, missTotalsText, partName, peakText, profileTotalsText } from '../../core/views/context/words';
import { readToShow } from '../input';
import { traceCommand, type TraceFlags } from '../options';
import { paint, printLines, toJson } from '../output';
import { refusalOf } from '../refusals';

const LISTED_ROWS = 12;

/** Figures to the right, and a last column of words. A column with no figures is left out. */
function* table(title: string, head: string[], rows: (string | null)[][]): Iterable<string> {
  if (rows.length === 0) return;
  const columns = [...head.keys()].filter((column) => rows.some((row) => row[column] !== null));
  const widths = head.map((name, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), name.length),
  );
  const line = (row: (string | null)[]): string =>
    columns
      .map((column) => (row[column] ?? '–').padStart(column === head.length - 1 ? 0 : (widths[column] ?? 0)))
      .join('  ');
  yield `\n${paint.bold(title)}`;
  yield paint.dim(line(head));
  yield* rows.map(line);
}

function* profileLines(profile: Profile): Iterable<string> {
  const { promptTokens, peak, parts, largest, cacheMisses, agents } = profile;
  const share = (tokens: number): string => formatShare(tokens / (promptTokens ?? 1));
  yield (
    profile.unavailable ??
    dotted(agents.find(({ number }) => number === profile.agent)?.name, profileTotalsText(profile))
  );
  if (peak) yield `Fullest in round ${formatCount(peak.round)}: ${peakText(peak)}`;
  yield* table(
    parts.length > LISTED_ROWS ? `The ${LISTED_ROWS} largest of ${parts.length} parts` : 'Parts',
    ['Share', 'Tokens', 'Cost', 'Part'],
    parts
      .slice(0, LISTED_ROWS)
      .map((part) => [
        share(part.carriedTokens),
        formatCount(part.carriedTokens),
        estimateText(part.estimatedCostUsd),
        partName(part),
      ]),
  );
  yield* table(
    'Largest additions',
    ['Line', 'Added', 'Rounds', 'Tokens', 'Cost', 'What'],
    largest
      .slice(0, LISTED_ROWS)
      .map(({ line, addedTokens, rounds, carriedTokens, estimatedCostUsd, kind, label }) => [
        String(line),
        `≈${formatCount(addedTokens)}`,
        formatCount(rounds),
        `≈${formatCount(carriedTokens)}`,
        estimateText(estimatedCostUsd),
        label + (kind === 'arguments' ? paint.dim(' (arguments)') : ''),
      ]),
  );
  yield* table(
    missTotalsText(profile.cacheMissTotals),
    ['Round', 'Line', 'Tokens', 'Extra', 'Cause'],
    cacheMisses.map(({ round, line, tokens, extraCostUsd, text }) => [
      formatCount(round),
      String(line),
      formatCount(tokens),
      estimateText(extraCostUsd),
      text,
    ]),
  );
  yield* table(
    'Each agent has a context of its own; pick one with --agent',
    ['Agent', 'Tokens', 'Name'],
    agents.length > 1
      ? agents.map(({ number, promptTokens: tokens, name }) => [String(number), formatCount(tokens), name])
      : [],
  );
  if (profile.notes.length > 0) yield `\n${paint.dim(profile.notes.join('\n'))}`;
}

function agentNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a number from the list of agents.');
  return Number(text);
}

export function addProfile(program: Command): void {
  traceCommand(program, 'profile <file>', 'print what filled the context, what it cost, and each cache miss')
    .option('--agent <number>', 'profile a sub-agent instead of the main one', agentNumber)
    .option('--json', 'print JSON')
    .action(async (file: string, flags: TraceFlags & { agent?: number; json?: boolean }) => {
      const { trace, verify } = await readToShow(file, flags);
      const { agent } = flags;
      const profile = await runQuery(new Inspection(trace), 'profile', { agent });
      if (agent !== undefined && agent !== profile.agent) throw refusalOf(file, `No agent ${agent} has a profile.`);
      await printLines(flags.json ? [toJson(profile)] : profileLines(profile), verify);
    });
}
