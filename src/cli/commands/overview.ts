import type { Command } from 'commander';
import { clip, oneLine } from '../../core/display/text';
import { formatCount } from '../../core/display/units';
import { checkTrace, type EventPlace, type Overview, overviewJson, overviewLines, overviewOf } from '../../core';
import { readToShow } from '../input';
import { configOf, traceCommand, type TraceFlags } from '../options';
import { paint, printLines, toJson } from '../output';

const LABEL_WIDTH = 13;
const LINE_CHARS = 120;

function* textLines(overview: Overview, openedPath: string | undefined): Iterable<string> {
  const { title, status, runs, highlights, highlightCount } = overview;
  const where = (at: EventPlace | null): string =>
    at ? `  ${paint.dim(at.path === openedPath ? `line ${at.line}` : `${oneLine(at.path, 400)}:${at.line}`)}` : '';
  // A title that is cut from the request would only repeat it.
  const ownTitle = title && !overview.request?.startsWith(title.replace(/…$/, '')) ? title : null;
  if (ownTitle) yield `${paint.bold(ownTitle)}\n`;
  const lines = [{ label: 'Status', text: status, at: null }, ...overviewLines({ ...overview, title: ownTitle })];
  for (const { label, text, at } of lines)
    yield paint.dim(label.padEnd(LABEL_WIDTH)) + clip(text, LINE_CHARS) + where(at);
  if (highlights.length > 0) yield `\n${paint.dim('Highlights')}`;
  for (const highlight of highlights) yield `  • ${highlight.text}${where(highlight)}`;
  if (highlightCount > highlights.length)
    yield paint.dim(`  and ${formatCount(highlightCount - highlights.length)} more, which --all lists`);
  if (runs > 1) yield '\nPick one run with --trace to see how it went; `summary` lists their ids.';
}

export function addOverview(program: Command): void {
  traceCommand(program, 'overview <file>', 'say what happened, and what is worth a look')
    .option('--all', 'list every highlight, not only the first five')
    .option('--json', 'print JSON')
    .action(async (file: string, flags: TraceFlags & { all?: boolean; json?: boolean }) => {
      const shown = await readToShow(file, flags);
      const overview = await overviewOf(await checkTrace(shown, configOf(flags)), {
        limit: flags.all ? Infinity : undefined,
      });
      await printLines(
        flags.json ? [toJson(overviewJson(overview))] : textLines(overview, shown.trace.files[0]?.path),
        shown.verify,
      );
    });
}
