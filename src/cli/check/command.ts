import { statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { type FileReport, jsonPieces, lazyList, lazyObject } from '../../core';
import { plural } from '../../core/display/units';
import { requireOptionFile, traceCommand, type TraceFlags } from '../options';
import { EXIT, printLines, printPieces, warn } from '../output';
import { jobsOption, type ThreadFlags } from '../threads';
import { gatherReports } from './gather';
import { githubLines } from './github';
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

interface CheckFlags extends TraceFlags, ThreadFlags {
  format: keyof typeof OUTPUTS;
  against?: string;
  strict?: boolean;
  requireVerdicts?: boolean;
}

function countUndecided(files: readonly FileReport[]): number {
  return files
    .flatMap(({ invariants }) => invariants)
    .filter(({ verdict, applies }) => applies && verdict === 'not-evaluated').length;
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  requireOptionFile(flags.against, statSync);
  const { files, isRefused } = await gatherReports(paths, flags);
  const { error, warning } = countSeverities(files);
  const undecided = flags.requireVerdicts ? countUndecided(files) : 0;
  if (isRefused) process.exitCode = EXIT.refused;
  else if (error > 0 || undecided > 0 || (flags.strict && warning > 0)) process.exitCode = EXIT.findings;
  if (files.length > 0 || !isRefused) await OUTPUTS[flags.format](files);
  if (undecided > 0)
    warn(`--require-verdicts: ${plural(undecided, 'invariant was', 'invariants were')} not evaluated.`);
}

export function addCheck(program: Command): void {
  traceCommand(program, 'check <paths...>', 'report what is wrong in traces, and in the traces of folders')
    .addOption(new Option('--format <format>', 'the output').choices(Object.keys(OUTPUTS)).default('text'))
    .option('--against <run>', 'judge a conformance case by this recorded run')
    .option('--strict', 'fail on warnings too')
    .option('--require-verdicts', 'fail if an invariant that applies to a trace was not evaluated')
    .addOption(jobsOption())
    .action(check);
}
