import type { Command } from 'commander';
import { headOf, inert, oneLine, tailOf } from '../../core/display/text';
import { type Hit, labelOf, type SearchMatch, Matcher, matchesAt, positionOf, scan } from '../../core';
import { readToShow, traceCommand, type TraceFlags } from '../input';
import { jsonArrayLines, paint, printLines, warn } from '../output';

interface SearchFlags extends TraceFlags {
  regex?: boolean;
  matchCase?: boolean;
  json?: boolean;
}

type Found = Hit & { first: SearchMatch };

const CONTEXT_CHARS = 60;
const HITS_PER_BATCH = 200;

function* withFirstMatch(hits: Hit[], matcher: Matcher): Iterable<Found> {
  for (let start = 0; start < hits.length; start += HITS_PER_BATCH) {
    const batch = hits.slice(start, start + HITS_PER_BATCH).map((hit) => ({ ...hit, occurrence: 0 }));
    const firsts = matchesAt(matcher, batch);
    for (const [index, hit] of batch.entries()) if (firsts[index]) yield { ...hit, first: firsts[index] };
  }
}

function excerptOf({ before, text, after }: SearchMatch, mark: (text: string) => string, tidy = mark): string {
  const lead = before.length > CONTEXT_CHARS ? `…${tailOf(before, CONTEXT_CHARS)}` : before;
  const rest = after.length > CONTEXT_CHARS ? `${headOf(after, CONTEXT_CHARS)}…` : after;
  return tidy(lead) + mark(text) + tidy(rest);
}

function* entries(found: Iterable<Found>): Iterable<unknown> {
  for (const { event, count, first } of found) {
    yield {
      kind: event.kind,
      excerpt: excerptOf(first, (text) => text),
      ...positionOf(event),
      path: event.ref.file.path,
      label: labelOf(event),
      part: first.part,
      matches: count,
    };
  }
}

function* lines(found: Iterable<Found>): Iterable<string> {
  const flat = (text: string): string => inert(text).replace(/\s+/g, ' ');
  for (const { event, count, first } of found) {
    const { line, column } = positionOf(event);
    const place = paint.dim(`${oneLine(event.ref.file.path, Infinity)}:${line}:${column}:`);
    const excerpt = excerptOf(first, (text) => paint.bold(paint.yellow(flat(text))), flat).trim();
    yield `${place} ${paint.bold(labelOf(event))}: ${excerpt}${count > 1 ? paint.dim(` (${count} matches)`) : ''}`;
  }
}

export function addSearch(program: Command): void {
  traceCommand(program, 'search <file> <text>', 'list the events whose merged, decoded text holds TEXT')
    .option('--regex', 'TEXT is a JavaScript regular expression')
    .option('--match-case', 'tell capitals from small letters')
    .option('--json', 'print JSON')
    .action(async (file: string, text: string, flags: SearchFlags) => {
      if (text === '') throw new Error('The text to search for is empty.');
      const matcher = new Matcher({ text, isRegex: flags.regex ?? false, matchCase: flags.matchCase ?? false });
      const { trace, verify } = await readToShow(file, flags);
      const hits = await scan(trace, matcher);
      const found = withFirstMatch(hits, matcher);
      await printLines(flags.json ? jsonArrayLines(entries(found)) : lines(found), verify);
      if (hits.length === 0 && !flags.json) warn('No event matches.');
    });
}
