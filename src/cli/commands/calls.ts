import { type Command, Option } from 'commander';
import { formatDuration, formatOffset } from '../../core/display/units';
import { callEntries, callLine, isCounted, maskSecrets, type Trace } from '../../core';
import { readToShow } from '../input';
import { traceCommand, type TraceFlags } from '../options';
import { jsonArrayLines, paint, paintStatus, printLines } from '../output';

const MAX_NAME_WIDTH = 28;

function* table(trace: Trace): Iterable<string> {
  const calls = trace.calls.filter(isCounted);
  if (calls.length === 0) {
    yield 'No tool calls.';
    return;
  }
  const width = Math.min(
    MAX_NAME_WIDTH,
    calls.reduce((most, { name }) => Math.max(most, name.length), 4),
  );
  const row = (status: string, start: string, duration: string, name: string, what: string): string =>
    `${status} ${start.padStart(12)} ${duration.padStart(12)}  ${name.padEnd(width)}  ${what}`.trimEnd();
  yield paint.dim(row('Status'.padEnd(10), 'Start', 'Duration', 'Tool', 'What'));
  for (const call of calls) {
    const { status, startMs, durationMs, name, headline } = callLine(trace, call);
    yield row(
      paintStatus(status, status.padEnd(10)),
      formatOffset(startMs),
      formatDuration(durationMs),
      name,
      maskSecrets(headline),
    );
  }
}

export function addCalls(program: Command): void {
  traceCommand(program, 'calls <file>', 'list the tool calls in file order')
    .option('--json', 'print JSON')
    .addOption(new Option('--full', 'add the input and output of each call').implies({ json: true }))
    .action(async (file: string, flags: TraceFlags & { json?: boolean; full?: boolean }) => {
      const { trace, verify } = await readToShow(file, flags);
      await printLines(flags.json ? jsonArrayLines(callEntries(trace, flags.full)) : table(trace), verify);
    });
}
