// What can be saved from a line that is not one record: writers that crash or interleave leave such lines.
import type { Span } from './bytes';
import { type Damage, syntaxDamage, truncation } from './damage';
import type { SourceFile } from './file';
import { parseRecord } from './parse';
import { Byte, END, isOpener, Scanner } from './scanner';

/** How many places in a torn line are tried as the start of a whole record. */
const MAX_TRIES = 16;

function endOfValue(scanner: Scanner, start: number): number {
  return isOpener(scanner.byteAt(start)) ? scanner.skipValue(start) : END;
}

/** The whole records at the start of a line, each with where the line goes on after it. */
export function* leadingRecords(file: SourceFile, line: Span): Iterable<Span & { next: number }> {
  const scanner = Scanner.within(file.bytes, line.start, line.end);
  for (let start = line.start, end; (end = endOfValue(scanner, start)) !== END;) {
    if (parseRecord(scanner.text(start, end)).fault) return;
    const next = scanner.trimmed(scanner.byteAt(end) === Byte.comma ? end + 1 : end, line.end).start;
    yield { start, end, next };
    start = next;
  }
}

/** A whole record that was written straight after a torn one, and ends the line. */
export function recordAfterTear(scanner: Scanner, { start, end }: Span): Span | null {
  const bytes = scanner.window.slice(start, end);
  if (bytes.at(-1) !== Byte.closeObject) return null;
  for (let index = 0, tries = 0; tries < MAX_TRIES && (index = bytes.indexOf('{"', index + 1)) > 0;) {
    // After one of these, an object is part of the torn record.
    if (/[:,[]\s*$/.test(bytes.toString('latin1', Math.max(0, index - 4), index))) continue;
    if (!parseRecord(bytes.toString('utf8', index)).fault) return { start: start + index, end };
    tries++;
  }
  return null;
}

/** A record at the end of the file: malformed if its brackets close, and else cut off. */
export function unfinishedDamage(file: SourceFile, span: Span): Damage {
  const isBalanced = endOfValue(Scanner.within(file.bytes, span.start, span.end), span.start) === span.end;
  const fault = isBalanced ? parseRecord(file.text(span)).fault : null;
  return fault ? syntaxDamage(file, span, fault) : truncation(file, span);
}

export function tearDamage(file: SourceFile, scanner: Scanner, torn: Span, endsFile: boolean): Damage {
  const at = (offset: number, message: string): Damage => syntaxDamage(file, torn, { offset, length: 1, message });
  const firstNul = scanner.window.slice(torn.start, torn.end).indexOf(0);
  if (firstNul >= 0) return at(firstNul, 'a run of NUL bytes stands in place of data');
  if (endsFile) return unfinishedDamage(file, torn);
  const { fault } = parseRecord(scanner.text(torn.start, torn.end));
  return fault ? syntaxDamage(file, torn, fault) : at(0, 'this is no record');
}
