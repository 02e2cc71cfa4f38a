import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { causeOf, checkTrace, jsonPieces, lazyList, lazyObject, readConfig, Refusal, tracesIn } from '../../core';
import { configOf, readPath, refusalOf, requireOptionFile, traceCommand, type TraceFlags } from '../input';
import { EXIT, printLines, printPieces, warn } from '../output';
import { githubLines } from './github';
import { type FileReport, Reports, reportsOf } from './report';
import { sarifPieces } from './sarif';
import { countSeverities, textLines } from './text';

const OUTPUTS: Record<'text' | 'json' | 'sarif' | 'github', (files: FileReport[]) => Promise<void>> = {
  text: (files) => printLines(textLines(files)),
  json: (files) => {
    const lazy = (file: FileReport): unknown =>
      lazyObject({ ...file, findings: lazyList(file.findings, (each) => each) });
    return printPieces(jsonPieces(lazyObject({ files: lazyList(files, lazy) })));
  },
  sarif: (files) => printPieces(sarifPieces(files)),
  github: (files) => printLines(githubLines(files)),
};

const scanScript = join(__dirname, 'cli-scan.js');

interface CheckFlags extends TraceFlags {
  format: keyof typeof OUTPUTS;
  against?: string;
  strict?: boolean;
}

async function checkFile(path: string, flags: CheckFlags, isNamed: boolean): Promise<FileReport[]> {
  const { against } = flags;
  const loaded = await readPath(path, flags, { against, scanScript });
  if (isNamed && against !== undefined && !loaded.trace.traits.scripted) {
    throw new Refusal('--against judges a conformance case, and this is none.');
  }
  return reportsOf(await checkTrace(loaded, configOf(flags)), flags.format === 'text');
}

async function checkFolder(folder: string, flags: CheckFlags, reports: Reports): Promise<void> {
  const onUnreadable = (path: string, cause: string): void => warn(`${path} is passed over: ${cause}`);
  let isEmpty = true;
  for await (const found of tracesIn(folder, { onUnreadable, ...configOf(flags) })) {
    // Bare, that name would mean standard input.
    const path = found === '-' ? './-' : found;
    isEmpty = false;
    try {
      if (!reports.has(path)) reports.add(await checkFile(path, flags, false), false);
    } catch (error) {
      onUnreadable(path, causeOf(error));
    }
  }
  if (isEmpty) warn(`${folder} holds no traces.`);
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  requireOptionFile(flags.config, readConfig);
  requireOptionFile(flags.against, statSync);
  const reports = new Reports();
  let isRefused = false;
  for (const path of new Set(paths)) {
    try {
      if (path !== '-' && statSync(path).isDirectory()) await checkFolder(path, flags, reports);
      else reports.add(await checkFile(path, flags, true), true);
    } catch (error) {
      warn(refusalOf(path, causeOf(error)).message);
      isRefused = true;
    }
  }

  const { files } = reports;
  const { error, warning } = countSeverities(files);
  if (isRefused) process.exitCode = EXIT.refused;
  else if (error > 0 || (flags.strict && warning > 0)) process.exitCode = EXIT.findings;
  if (files.length > 0 || !isRefused) await OUTPUTS[flags.format](files);
}

export function addCheck(program: Command): void {
  traceCommand(program, 'check <paths...>', 'report what is wrong in traces, and in the traces of folders')
    .addOption(new Option('--format <format>', 'the output').choices(Object.keys(OUTPUTS)).default('text'))
    .option('--against <run>', 'judge a conformance case by this recorded run')
    .option('--strict', 'fail on warnings too')
    .action(check);
}
