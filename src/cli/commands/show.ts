import { type Command, InvalidArgumentError, Option } from 'commander';
import { causeOf, eventOnLine, MIN_PART_CHARS, TranscriptText, transcriptPart } from '../../core';
import { readToShow } from '../input';
import { traceCommand, type TraceFlags } from '../options';
import { paint, paintStatus, printLines, printPieces } from '../output';
import { refusalOf } from '../refusals';

interface ShowFlags extends TraceFlags {
  all?: boolean;
  at?: { line: number; column?: number };
  around?: number;
  tail?: number;
  maxChars?: number;
}

const DEFAULT_AROUND = 2;

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number of at least ${least}.`);
  };
}

function position(text: string): ShowFlags['at'] {
  const [line = 1, column] = text.split(/:(.*)/, 2).map(wholeNumber(1));
  return { line, column };
}

async function show(file: string, flags: ShowFlags): Promise<void> {
  const { all: showsAll, around = DEFAULT_AROUND, tail, maxChars } = flags;
  if (flags.around !== undefined && !flags.at) throw new Error('--around needs --at.');
  const { trace, verify } = await readToShow(file, flags);
  // Clipping would cut a colour code in two.
  const colours = maxChars === undefined ? { ...paint, status: paintStatus } : undefined;
  const text = new TranscriptText(trace, { showsAll, paint: colours });
  if (!flags.at && tail === undefined && maxChars === undefined) return printLines(text.whole(), verify);
  let at;
  try {
    at = flags.at && eventOnLine(trace, flags.at);
  } catch (error) {
    throw refusalOf(file, causeOf(error));
  }
  await printPieces([transcriptPart(text, { at, around, tail, maxChars })], verify);
}

export function addShow(program: Command): void {
  traceCommand(program, 'show <file>', 'print the readable transcript, or a part of it')
    .option('--all', 'unfold bookkeeping and injected context')
    .option('--at <line>', 'only the event on this line (or LINE:COLUMN), and those around it', position)
    .option('--around <n>', `how many events on each side of --at (default: ${DEFAULT_AROUND})`, wholeNumber(0))
    .addOption(new Option('--tail <n>', 'only the last events').argParser(wholeNumber(1)).conflicts('at'))
    .option('--max-chars <n>', 'clip long events, and leave out far ones, to fit', wholeNumber(MIN_PART_CHARS))
    .action(show);
}
