// Frames JSON Lines, server-sent events, and pretty-printed records that follow one another.
import { type Damage, damageInParsed, oversize, syntaxDamage } from './damage';
import type { SourceFile, Span } from './file';
import { FENCE } from './layout';
import { LIMITS } from './limits';
import { Node } from './node';
import { indentBefore, skipByIndent } from './outline';
import { parseRecord, type SyntaxFault } from './parse';
import { Byte, END, Scanner } from './scanner';
import { DATA_FIELD, endOfEvent, IGNORED_IN_SSE, STREAM_DONE } from './sse';
import { leadingRecords, recordAfterTear, tearDamage, unfinishedDamage } from './torn-line';

export interface RecordSink {
  record(node: Node): void;
  damage(damage: Damage): void;
  /** A line of text after the Markdown fence that closed the data. */
  prose?(line: Span): void;
}

/** Shorter texts for some sound records, which their reader takes for the same. Ask in the file's order. */
export interface AbridgedRecords {
  textOf(record: Span): string | undefined;
}

export interface LineOptions {
  isSse: boolean;
  /** Records are spread over lines. */
  isIndented: boolean;
  isFenced: boolean;
  chunkBytes?: number;
  limit?: number;
}

const BYTE_ORDER_MARK = '\ufeff';
/** A comment that doesn't close within this is damage, which must not swallow the records after it. */
const MAX_COMMENT_BYTES = 16 * 1024;
/** A record that lost a bracket sends the scan to the end of the file. After so many, only indentation is trusted. */
const MAX_RUNAWAY_SCANS = 16;
const OPENING_BYTES = 200;

/** Can be called again as the file grows: it stops before a record that may yet be completed. */
export class LineFramer {
  /** What is wrong with the bytes after `offset`, if the file ends there for good. */
  tail: Damage | null = null;
  abridged: AbridgedRecords | null = null;
  private scanner: Scanner;
  private isPastFence = false;
  private runawayScans = 0;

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
      const next = this.readLine(this.offset, scanner.lineEnd(this.offset));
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

  /** Returns where to go on, or END to wait for more. */
  private readLine(lineStart: number, lineEnd: number): number {
    const { scanner } = this;
    if (lineEnd - lineStart > LIMITS.recordBytes) return this.skipOversized({ start: lineStart, end: lineEnd });
    scanner.window.cover(lineStart, lineEnd - lineStart);
    const span = scanner.trimmed(lineStart, lineEnd);
    if (span.start === span.end) return lineEnd + 1;
    if (scanner.byteAt(span.start) === Byte.openObject) {
      if (this.options.isIndented) return this.readIndented(span.start);
      return this.emit(span) === null ? lineEnd + 1 : this.rescue(span, lineEnd);
    }

    const opening = scanner.text(span.start, Math.min(span.end, span.start + OPENING_BYTES));
    if (opening.startsWith(DATA_FIELD)) return this.readData(span, lineEnd);
    if (opening === STREAM_DONE) return this.emitDone(span, lineEnd);
    const isIgnored =
      (this.options.isSse && IGNORED_IN_SSE.test(opening)) || opening.startsWith('//') || opening === ',';
    if (isIgnored) return lineEnd === scanner.limit ? END : lineEnd + 1;
    return this.readStray(opening, span, lineEnd);
  }

  /** A line that starts with no record. */
  private readStray(opening: string, span: Span, lineEnd: number): number {
    const isLast = lineEnd === this.scanner.limit;
    if (FENCE.test(opening)) {
      if (!isLast && this.options.isFenced) this.isPastFence = !this.isPastFence;
      return isLast ? END : lineEnd + 1;
    }
    if (this.isPastFence) {
      this.sink.prose?.(span);
      return lineEnd + 1;
    }
    // Logs that were joined with `cat` each bring their own mark.
    if (opening.startsWith(BYTE_ORDER_MARK)) return span.start + Buffer.byteLength(BYTE_ORDER_MARK);
    return (opening.startsWith('/*') ? this.endOfComment(span.start) : null) ?? this.rescue(span, lineEnd);
  }

  private endOfComment(start: number): number | null {
    const close = this.scanner.window.slice(start, Math.min(start + MAX_COMMENT_BYTES, this.limit)).indexOf('*/', 2);
    const end = start + close + 2;
    // A glob in a later record may hold "*/" too, so only a line end or a record may follow the comment.
    const isClosed = close >= 0 && /^[ \t]*(?:[\r\n]|\{\s*"|$)/.test(this.scanner.text(end, end + OPENING_BYTES));
    return isClosed ? end : null;
  }

  private skipOversized(span: Span): number {
    const damage = oversize(this.file, span);
    if (span.end === this.scanner.limit) this.tail = damage;
    else if (damage) this.sink.damage(damage);
    return this.tail ? END : span.end;
  }

  /** Passes the record on if it parses, and else says why not. */
  private emit(span: Span): SyntaxFault | null {
    const { start, end } = span;
    const text = this.abridged?.textOf(span) ?? this.scanner.window.text(start, end);
    const parsed = parseRecord(text);
    if (parsed.fault) return parsed.fault;
    const damage = damageInParsed(this.file, span, text, parsed);
    this.sink.record(new Node(parsed.value, this.file, start, end));
    if (damage) this.sink.damage(damage);
    return null;
  }

  private emitDone({ start, end }: Span, lineEnd: number): number {
    this.sink.record(new Node(STREAM_DONE, this.file, start, end));
    return lineEnd + 1;
  }

  private readData(line: Span, firstLineEnd: number): number {
    const { scanner } = this;
    const span = scanner.trimmed(line.start + DATA_FIELD.length, line.end);
    if (span.start === span.end) return firstLineEnd === scanner.limit ? END : firstLineEnd + 1;
    if (span.end - span.start === STREAM_DONE.length && scanner.text(span.start, span.end) === STREAM_DONE) {
      return this.emitDone(span, firstLineEnd);
    }
    if (this.emit(span) === null) return firstLineEnd + 1;

    const lineEnd = endOfEvent(scanner, span.start, firstLineEnd);
    if (lineEnd === END) return this.waitAt(span);
    const joined = scanner.trimmed(span.start, lineEnd);
    if (lineEnd > firstLineEnd && this.emit(joined) === null) return lineEnd + 1;
    return lineEnd === scanner.limit ? this.waitAt(joined) : this.rescue(joined, lineEnd);
  }

  private readIndented(start: number): number {
    const { scanner } = this;
    const fits = (end: number): boolean => end - start <= LIMITS.recordBytes;
    const balancedEnd = this.runawayScans < MAX_RUNAWAY_SCANS ? scanner.skipValue(start) : END;
    if (balancedEnd !== END && fits(balancedEnd) && this.emit({ start, end: balancedEnd }) === null) return balancedEnd;
    const end = skipByIndent(scanner, start, indentBefore(scanner, start) ?? 0);
    const span = { start, end: end === END ? scanner.limit : end };
    if (!fits(span.end)) return this.skipOversized(span);
    if (end === END) return this.waitAt(span);
    if (balancedEnd === END || balancedEnd > end) this.runawayScans++;
    const fault = this.emit(span);
    if (fault) this.sink.damage(syntaxDamage(this.file, span, fault));
    return end;
  }

  private waitAt(span: Span): number {
    this.tail = unfinishedDamage(this.file, span);
    return END;
  }

  /** Passes on the whole records of a line that is not one record, and the rest as damage. */
  private rescue(line: Span, lineEnd: number): number {
    const { file, scanner, sink } = this;
    let { start } = line;
    let count = 0;
    for (const record of leadingRecords(file, line)) {
      if (++count === 2) {
        const at = file.refTo(start, start + 1);
        sink.damage({ kind: 'joined', at, extent: at, message: 'a second record starts on the same line' });
      }
      this.emit(record);
      start = record.next;
    }
    if (start >= line.end) return lineEnd + 1;

    const whole = recordAfterTear(scanner, { start, end: line.end });
    const endsFile = lineEnd === scanner.limit && !whole;
    const damage = tearDamage(file, scanner, { start, end: whole?.start ?? line.end }, endsFile);
    if (endsFile) {
      if (count > 0) this.offset = start;
      this.tail = damage;
      return END;
    }
    sink.damage(damage);
    if (whole) this.emit(whole);
    return lineEnd + 1;
  }
}
