import type { Command } from 'commander';
import { oneLine } from '../../core/display/text';
import { costFigure, formatCount, formatDuration, NOT_RECORDED } from '../../core/display/units';
import { maskSecrets, type PricedSummary, summaryOf } from '../../core';
import { readToShow } from '../input';
import { traceCommand, type TraceFlags } from '../options';
import { paint, printLines, toJson } from '../output';

const LISTED_RUNS = 50;

function* summaryLines(summary: PricedSummary): Iterable<string> {
  const { usage, durationMs, waitingMs, failedCalls, traces, cost } = summary;
  const waiting = waitingMs ? `, of which ${formatDuration(waitingMs)} waiting for the person` : '';
  const atLeastIf = (isLowerBound: boolean) => (figure: string) =>
    isLowerBound && figure !== NOT_RECORDED ? `at least ${figure}` : figure;
  const [counted, input] = [atLeastIf(summary.countsAreLowerBound), atLeastIf(summary.inputIsLowerBound)];
  const rows: [label: string, value: string | null][] = [
    ['Format', summary.formatLabel],
    ['Title', summary.title && maskSecrets(summary.title)],
    ['Models', summary.models.join(', ') || NOT_RECORDED],
    ['Status', summary.status],
    ['Duration', formatDuration(durationMs) + waiting],
    ['Model time', atLeastIf(summary.modelTimeIsLowerBound)(formatDuration(summary.modelMs))],
    ['Tool time', atLeastIf(summary.toolTimeIsLowerBound)(formatDuration(summary.toolMs))],
    ['Rounds', counted(formatCount(summary.rounds))],
    [
      'Tool calls',
      counted(formatCount(summary.toolCalls)) + (failedCalls ? ` (${formatCount(failedCalls)} failed)` : ''),
    ],
    ['Sub-agents', summary.subAgents ? formatCount(summary.subAgents) : null],
    ['Reasoning', `${formatCount(summary.reasoningChars)} characters`],
    ['Input tokens', input(formatCount(usage.inputTokens))],
    ['Output tokens', atLeastIf(summary.outputIsLowerBound)(formatCount(usage.outputTokens))],
    ['Cache read', input(formatCount(usage.cacheReadTokens))],
    ['Cache write', input(formatCount(usage.cacheWriteTokens))],
    ['Cost', atLeastIf(cost.isLowerBound)(costFigure({ ...cost, isLowerBound: false }) ?? NOT_RECORDED)],
  ];
  for (const [label, value] of rows) if (value !== null) yield `${paint.dim(label.padEnd(15))}${value}`;
  const notes = [...summary.usageNotes, ...cost.notes.map(maskSecrets)];
  if (notes.length > 0) yield `\n${paint.dim(notes.join('\n'))}`;
  if (traces.length < 2) return;
  yield '\nThe file holds several traces; pick one with --trace:';
  for (const { id, label, score } of traces.slice(0, LISTED_RUNS))
    yield `  ${oneLine(id)}  ${oneLine(label)}${score === undefined ? '' : ` · score ${score}`}`;
  if (traces.length > LISTED_RUNS) yield `  and ${formatCount(traces.length - LISTED_RUNS)} more, which --json lists`;
}

export function addSummary(program: Command): void {
  traceCommand(program, 'summary <file>', 'print the totals')
    .option('--json', 'print JSON')
    .action(async (file: string, flags: TraceFlags & { json?: boolean }) => {
      const summary = summaryOf((await readToShow(file, flags)).trace);
      await printLines(flags.json ? [toJson(summary)] : summaryLines(summary));
    });
}
