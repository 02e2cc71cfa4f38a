import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import {
  type Destination,
  destinationOf,
  EXPORT_FORMS,
  Exporter,
  type ExportForm,
  isSameFile,
  outcomeText,
  writeWhole,
} from '../../core';
import { readToShow } from '../input';
import { configOf, traceCommand, type TraceFlags } from '../options';
import { warn, write } from '../output';
import { Progress } from '../progress';
import { discardingOnSignal } from '../signals';

interface ExportFlags extends TraceFlags {
  to: ExportForm;
  output?: string;
  redact?: boolean;
  redactPattern?: string[];
}

async function print(chunks: AsyncIterable<string>): Promise<void> {
  for await (const chunk of chunks) await write(chunk);
}

async function save(destination: Destination, chunks: AsyncIterable<string>, exporter: Exporter): Promise<void> {
  const progress = new Progress(basename(destination.name));
  const timer = setInterval(() => progress.writing(exporter.progress), 100);
  const end = (): void => {
    clearInterval(timer);
    progress.end();
  };
  await discardingOnSignal(destination, () => writeWhole(destination, chunks), end);
}

async function exportTrace(file: string, flags: ExportFlags): Promise<void> {
  const { to: form, output = '-', redactPattern: patterns } = flags;
  const redact = flags.redact ?? patterns !== undefined;
  const exporter = new Exporter(file, { form, redact, patterns, ...configOf(flags) });
  // `/dev/stdout` leads to a file that the shell has opened, and may be appending to.
  const destination = output === '-' || isSameFile(output, process.stdout.fd) ? null : destinationOf(output);
  const loaded = await readToShow(file, flags);
  exporter.requireApart(loaded.trace, destination?.path ?? process.stdout.fd, destination?.name ?? 'Standard output');
  await (destination ? save(destination, exporter.chunks(loaded), exporter) : print(exporter.chunks(loaded)));
  const outcome = outcomeText(exporter.outcome);
  if (outcome) warn(outcome);
}

export function addExport(program: Command): void {
  traceCommand(program, 'export <file>', 'write the trace as Markdown, one HTML page or an ATIF trajectory')
    .addOption(new Option('--to <form>', 'what to write').choices(EXPORT_FORMS).makeOptionMandatory())
    .option('-o, --output <file>', 'write here instead of to standard output')
    .option('--redact', "mask keys, home-folder names and the config's patterns, and leave out images")
    .option(
      '--redact-pattern <regex>',
      'mask this too; can be repeated, and implies --redact',
      (pattern: string, earlier: string[] = []) => [...earlier, pattern],
    )
    .action(exportTrace);
}
