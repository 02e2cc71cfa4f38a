import type { Command } from 'commander';
import { inert, oneLine } from '../../core/display/text';
import {
  isFolder,
  listFiles,
  matchEntry,
  Matcher,
  type MatchingEvent,
  matchingEvents,
  Refusal,
  searchFiles,
  type SearchPattern,
} from '../../core';
import { readToShow } from '../input';
import { configOf, traceCommand, type TraceFlags } from '../options';
import { paint, printPieces, toJson, warn, write } from '../output';
import { warnPassedOver } from '../refusals';
import { jobsOption, onAllCores, type ThreadFlags } from '../threads';

interface SearchFlags extends TraceFlags, ThreadFlags {
  regex?: boolean;
  matchCase?: boolean;
  json?: boolean;
}

function lineOf({ path, line, column, label, excerpt: [before, match, after], matches }: MatchingEvent): string {
  const flat = (text: string): string => inert(text).replace(/\s+/g, ' ');
  const place = paint.dim(`${oneLine(path, Infinity)}:${line}:${column}:`);
  const excerpt = (flat(before) + paint.bold(paint.yellow(flat(match))) + flat(after)).trim();
  return `${place} ${paint.bold(label)}: ${excerpt}${matches > 1 ? paint.dim(` (${matches} matches)`) : ''}\n`;
}

/** Prints the events of one file after another, as lines or as one JSON array. */
class Listing {
  private count = 0;

  constructor(private readonly isJson: boolean) {}

  add(events: Iterable<MatchingEvent>, verify?: () => void): Promise<void> {
    return printPieces(this.pieces(events), verify);
  }

  async end(): Promise<void> {
    if (this.isJson) await write(this.count === 0 ? '[]\n' : '\n]\n');
    else if (this.count === 0) warn('No event matches.');
  }

  private *pieces(events: Iterable<MatchingEvent>): Iterable<string> {
    for (const event of events) {
      yield this.isJson ? `${this.count === 0 ? '[' : ','}\n  ${toJson(matchEntry(event), 0)}` : lineOf(event);
      this.count++;
    }
  }
}

async function searchFolder(
  folder: string,
  pattern: SearchPattern,
  flags: SearchFlags,
  listing: Listing,
): Promise<void> {
  if (flags.trace !== undefined) throw new Refusal('--trace picks a trace of one file, and this is a folder.');
  const { files, skipped } = await listFiles([folder]);
  for (const { path, reason } of skipped) warnPassedOver(path, reason);
  await onAllCores(flags, async (options) => {
    for await (const file of searchFiles(files, { ...configOf(flags), linked: flags.linked, pattern }, options)) {
      if (file.kind === 'trace') await listing.add(file.events);
      else if (file.kind === 'unreadable') warnPassedOver(file.path, file.reason);
    }
  });
}

async function search(path: string, text: string, flags: SearchFlags): Promise<void> {
  if (text === '') throw new Error('The text to search for is empty.');
  const pattern = { text, isRegex: flags.regex ?? false, matchCase: flags.matchCase ?? false };
  const matcher = new Matcher(pattern);
  const listing = new Listing(flags.json ?? false);
  if (path !== '-' && isFolder(path)) await searchFolder(path, pattern, flags, listing);
  else {
    const { trace, verify } = await readToShow(path, flags);
    await listing.add(await matchingEvents(trace, matcher), verify);
  }
  await listing.end();
}

export function addSearch(program: Command): void {
  traceCommand(
    program,
    'search <path> <text>',
    'list the events of a file or folder whose merged, decoded text holds TEXT',
  )
    .option('--regex', 'TEXT is a JavaScript regular expression')
    .option('--match-case', 'tell capitals from small letters')
    .option('--json', 'print JSON')
    .addOption(jobsOption())
    .action(search);
}
