// Frames JSON Lines, server-sent events, and pretty-printed records that follow one another.
import { type Damage, encodingDamage, syntaxDamage, truncation } from './damage';
import { mayBeMisencoded } from './decode';
import type { SourceFile, Span } from './file';
import { LIMITS } from './limits';
import { Node } from './node';
import { skipByIndent } from './outline';
import { parseRecord, type SyntaxFault } from './parse';
import { pastLimit } from './refusal';
import { Byte, END, isOpener, isSpace, Scanner } from './scanner';

/** The value of the record that `data: [DONE]` stands for. */
export const STREAM_DONE = '[DONE]';

export interface RecordSink {
  record(node: Node): void;
  damage(damage: Damage): void;
}

export interface LineOptions {
  isSse: boolean;
  /** Records are spread over lines. */
  isIndented: boolean;
  chunkBytes?: number;
  limit?: number;
}

const IGNORED = /^(?:```|~~~|\/\/|\/\*.*\*\/$)/;
const IGNORED_IN_SSE = /^(?::|(?:< )?(?:[\w-]+:|HTTP\/))/;
const OPENING_BYTES = 200;
/** How many places in a torn line are tried as the start of a whole record. */
const MAX_RESCUE_TRIES = 16;

/** Can be called again as the file grows: it stops before a record that may yet be completed. */
export class LineFramer {
  /** What is wrong with the bytes after `offset`, if the file ends there for good. */
  tail: Damage | null = null;
  private scanner: Scanner;

  constructor(
    private readonly file: SourceFile,
    public offset: number,
    private readonly sink: RecordSink,
    private readonly options: LineOptions,
  ) {
    this.scanner = this.newScanner();
  }

  /** Reads about `budgetBytes`. True when the end of the file is reached. */
  read(budgetBytes: number): boolean {
    if (this.scanner.limit !== this.limit) this.scanner = this.newScanner();
    const { scanner } = this;
    this.tail = null;
    for (const stop = this.offset + budgetBytes; this.offset < scanner.limit;) {
      if (this.offset >= stop) return false;
      const next = this.readLine(this.offset, this.lineEnd(this.offset));
      if (next === END) break;
      this.offset = Math.min(next, scanner.limit);
    }
    return true;
  }

  private get limit(): number {
    return Math.min(this.options.limit ?? Infinity, this.file.bytes.size);
  }

  private newScanner(): Scanner {
    return new Scanner(this.file.bytes, this.limit, this.options.chunkBytes);
  }

  private lineEnd(start: number): number {
    return this.checked(start, this.scanner.lineEnd(start));
  }

  private checked(start: number, end: number): number {
    if (end - start <= LIMITS.recordBytes) return end;
    throw pastLimit(`The record at line ${this.file.positions.at(start).line}`, LIMITS.recordBytes);
  }

  /** Returns where to go on, or END to wait for more. */
  private readLine(lineStart: number, lineEnd: number): number {
    const { scanner } = this;
    scanner.window.cover(lineStart, lineEnd - lineStart);
    const span = this.trimmed(lineStart, lineEnd);
    if (span.start === span.end) return lineEnd + 1;
    if (scanner.byteAt(span.start) === Byte.openObject) {
      if (this.options.isIndented) return this.readIndented(span.start);
      return this.emit(span) === null ? lineEnd + 1 : this.rescue(span, lineEnd);
    }

    const opening = scanner.text(span.start, Math.min(span.end, span.start + OPENING_BYTES));
    if (opening.startsWith('data:')) return this.readData(span, lineEnd);
    const isLast = lineEnd === scanner.limit;
    const isIgnored = IGNORED.test(opening) || opening === ',' || (this.options.isSse && IGNORED_IN_SSE.test(opening));
    if (isIgnored) return isLast ? END : lineEnd + 1;
    if (opening === STREAM_DONE) return this.emitDone(span, lineEnd);
    return this.rescue(span, lineEnd);
  }

  private trimmed(from: number, to: number): Span {
    let [start, end] = [from, to];
    while (start < end && isSpace(this.scanner.byteAt(start))) start++;
    while (end > start && isSpace(this.scanner.byteAt(end - 1))) end--;
    return { start, end };
  }

  /** Passes the record on if it parses, and else says why not. */
  private emit({ start, end }: Span): SyntaxFault | null {
    const { window } = this.scanner;
    const text = window.text(start, end);
    const { value, fault } = parseRecord(text);
    if (fault) return fault;
    const damage = mayBeMisencoded(text) && encodingDamage(this.file, start, window.slice(start, end));
    this.sink.record(new Node(value, this.file, start, end));
    if (damage) this.sink.damage(damage);
    return null;
  }

  private emitDone({ start, end }: Span, lineEnd: number): number {
    this.sink.record(new Node(STREAM_DONE, this.file, start, end));
    return lineEnd + 1;
  }

  private readData(line: Span, firstLineEnd: number): number {
    const { scanner } = this;
    const span = this.trimmed(line.start + 'data:'.length, line.end);
    if (span.start === span.end) return firstLineEnd === scanner.limit ? END : firstLineEnd + 1;
    if (span.end - span.start === STREAM_DONE.length && scanner.text(span.start, span.end) === STREAM_DONE) {
      return this.emitDone(span, firstLineEnd);
    }
    if (this.emit(span) === null) return firstLineEnd + 1;

    let lineEnd = firstLineEnd;
    while (lineEnd < scanner.limit) {
      const nextEnd = this.lineEnd(lineEnd + 1);
      const next = this.trimmed(lineEnd + 1, nextEnd);
      const opening = scanner.text(next.start, Math.min(next.end, next.start + 5));
      if (nextEnd === scanner.limit && 'data:'.startsWith(opening)) return this.waitAt(span);
      if (opening !== 'data:' || this.isWholeEvent(this.trimmed(next.start + 5, next.end))) break;
      lineEnd = this.checked(span.start, nextEnd);
    }
    const joined = this.trimmed(span.start, lineEnd);
    if (lineEnd > firstLineEnd && this.emit(joined) === null) return lineEnd + 1;
    return lineEnd === scanner.limit ? this.waitAt(joined) : this.rescue(joined, lineEnd);
  }

  /** Some captures have no blank lines, so the next `data:` line may be an event of its own. */
  private isWholeEvent({ start, end }: Span): boolean {
    const text = this.scanner.text(start, end);
    return text === STREAM_DONE || (text.startsWith('{"') && text.endsWith('}') && !parseRecord(text).fault);
  }

  private readIndented(start: number): number {
    const { scanner } = this;
    const balancedEnd = scanner.skipValue(start);
    if (balancedEnd !== END && this.emit({ start, end: this.checked(start, balancedEnd) }) === null) return balancedEnd;
    const end = skipByIndent(scanner, start, 0);
    if (end === END) return this.waitAt({ start, end: scanner.limit });
    const span = { start, end: this.checked(start, end) };
    const fault = this.emit(span);
    if (fault) this.sink.damage(syntaxDamage(this.file, span, fault));
    return end;
  }

  private waitAt(span: Span): number {
    const isBalanced = this.endOfValue(span) === span.end;
    const fault = isBalanced ? parseRecord(this.scanner.text(span.start, span.end)).fault : null;
    this.tail = fault ? syntaxDamage(this.file, span, fault) : truncation(this.file, span);
    return END;
  }

  private endOfValue({ start, end }: Span): number {
    const scanner = Scanner.within(this.file.bytes, start, end);
    return isOpener(scanner.byteAt(start)) ? scanner.skipValue(start) : END;
  }

  /** Takes the whole records out of a line that is not one: those at its start, and one that was written after a tear. */
  private rescue(line: Span, lineEnd: number): number {
    const { file, scanner, sink } = this;
    const isLast = lineEnd === scanner.limit;
    let { start } = line;
    let isJoinReported = false;
    for (let end; start < line.end && (end = this.endOfValue({ start, end: line.end })) !== END;) {
      if (parseRecord(scanner.text(start, end)).fault) break;
      if (start > line.start && !isJoinReported) {
        const at = file.refTo(start, start + 1);
        sink.damage({ kind: 'joined', at, extent: at, message: 'a second record starts on the same line' });
        isJoinReported = true;
      }
      this.emit({ start, end });
      start = this.trimmed(scanner.byteAt(end) === Byte.comma ? end + 1 : end, line.end).start;
    }
    if (start >= line.end) return lineEnd + 1;

    const whole = this.recordAfterTear({ start, end: line.end });
    const torn = { start, end: whole?.start ?? line.end };
    const holdsNul = scanner.window.slice(torn.start, torn.end).indexOf(0);
    const fault =
      holdsNul >= 0
        ? { offset: holdsNul, length: 1, message: 'a run of NUL bytes stands in place of data' }
        : (parseRecord(scanner.text(torn.start, torn.end)).fault ?? {
            offset: 0,
            length: 1,
            message: 'this is no record',
          });
    if (isLast && !whole) {
      this.offset = start > line.start ? start : this.offset;
      this.waitAt(torn);
      if (holdsNul >= 0) this.tail = syntaxDamage(file, torn, fault);
      return END;
    }
    sink.damage(syntaxDamage(file, torn, fault));
    if (whole) this.emit(whole);
    return lineEnd + 1;
  }

  private recordAfterTear({ start, end }: Span): Span | null {
    const bytes = this.scanner.window.slice(start, end);
    if (bytes.at(-1) !== Byte.closeObject) return null;
    for (let index = 0, tries = 0; tries < MAX_RESCUE_TRIES && (index = bytes.indexOf('{"', index + 1)) > 0;) {
      // After one of these, an object is part of the torn record.
      if (/[:,[]\s*$/.test(bytes.toString('latin1', Math.max(0, index - 4), index))) continue;
      if (!parseRecord(bytes.toString('utf8', index)).fault) return { start: start + index, end };
      tries++;
    }
    return null;
  }
}
