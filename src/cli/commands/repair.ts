import { basename } from 'node:path';
import type { Command } from 'commander';
import {
  CONVERTED,
  copyDestination,
  type Destination,
  discardDraft,
  errorsLeft,
  GROWING,
  isPastFailure,
  isSameFile,
  keepCopy,
  type Leftover,
  pathBeside,
  Refusal,
  Repair,
  type RepairReport,
  verdictOf,
  writeDraft,
} from '../../core';
import { inert, oneLine } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { inputOf } from '../input';
import { configOf, configuredCommand, type TraceFlags } from '../options';
import { EXIT, paint, printLines, toJson, warn } from '../output';
import { Progress } from '../progress';
import { refusalOf, refusing } from '../refusals';
import { discardingOnSignal } from '../signals';

interface RepairFlags extends Omit<TraceFlags, 'trace'> {
  output?: string;
  dryRun?: boolean;
  json?: boolean;
}

const MESSAGE_LENGTH = 400;

function leftoverLine({ path, line, severity, message, rule, isMendable }: Leftover, ownPath: string): string {
  const colour = severity === 'error' ? paint.red : paint.yellow;
  const advice = isMendable ? ' Repair that file to mend it.' : '';
  return `  ${inert(path ?? ownPath)}:${line}  ${colour(severity)}  ${oneLine(message, MESSAGE_LENGTH)}${advice}  ${paint.dim(rule)}`;
}

function* linesOf(report: RepairReport, output: string | null): Iterable<string> {
  const { path, changes, left, resume } = report;
  for (const { line, fix, message, rule } of changes) {
    yield `${inert(path)}:${line}  ${paint.green(oneLine(fix))}${rule ? `  ${paint.dim(rule)}` : ''}`;
    yield `  ${paint.dim(oneLine(message, MESSAGE_LENGTH))}`;
  }
  if (changes.length > 0) {
    const count = plural(changes.length, 'change');
    yield output === null
      ? `\nA dry run: a copy would get ${count}.`
      : `\nWrote ${paint.bold(inert(output))} with ${count}.`;
    if (report.isConverted) yield CONVERTED;
  }
  yield verdictOf(report);
  const listed = left.filter((leftover) => changes.length === 0 || !isPastFailure(leftover));
  if (changes.length > 0 && listed.length > 0) yield '\nNot mended:';
  for (const leftover of listed) yield leftoverLine(leftover, output ?? (changes.length > 0 ? 'copy' : path));
  if (!resume) return;
  yield `\n${inert(resume.advice)}`;
  if (resume.command !== null) yield `  ${paint.bold(inert(resume.command))}`;
}

function destinationFor(file: string, output: string): Destination {
  if (output === '-' || isSameFile(output, process.stdout.fd))
    throw new Refusal('The report goes to standard output, so name a file for the copy.');
  return copyDestination(output, file);
}

async function save(repair: Repair, destination: Destination): Promise<void> {
  try {
    await discardingOnSignal(destination, () => writeDraft(destination, repair.chunks(destination.name)));
    await keepCopy(destination, repair.original.path);
  } finally {
    discardDraft(destination);
  }
}

async function repairTrace(file: string, flags: RepairFlags): Promise<void> {
  // Refused before the work, which may take a while.
  const named = flags.output === undefined ? null : destinationFor(file, flags.output);
  const progress = new Progress(basename(file));
  const options = { ...configOf(flags), linked: flags.linked, onProgress: progress.update.bind(progress) };
  const refuse = refusing(file);
  const input = await inputOf(file).catch(refuse);
  if (input.bytes && !named && !flags.dryRun) throw refusalOf(file, 'A copy of piped input needs a name: add -o FILE.');
  const repair = await Repair.of(input, options)
    .catch(refuse)
    .finally(() => progress.end());

  const isWritten = repair.isNeeded && !flags.dryRun;
  const destination = isWritten ? (named ?? destinationFor(file, pathBeside(file, repair.copyName()))) : null;
  if (destination) await save(repair, destination);
  const output = destination?.name ?? null;
  const report = repair.report(output);
  if (report.isGrowing && repair.isNeeded) warn(GROWING);
  process.exitCode = errorsLeft(report) > 0 ? EXIT.findings : EXIT.done;
  await printLines(flags.json ? [toJson({ ...report, output })] : linesOf(report, output));
}

export function addRepair(program: Command): void {
  configuredCommand(program, 'repair <file>', 'write a mended copy of a session or a request that a provider refuses')
    .option('-o, --output <file>', 'write the copy here instead of beside the trace')
    .option('--dry-run', 'say what would change, and write nothing')
    .option('--json', 'print JSON')

    .option('--no-linked', 'leave out the files of sub-agents')
    .action(repairTrace);
}
