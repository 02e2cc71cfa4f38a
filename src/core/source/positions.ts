import { isAscii } from 'node:buffer';
import { type Bytes, ReadWindow } from './bytes';
import { Byte } from './scanner';

/** Both start at 1; the column counts UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

interface Mark extends Position {
  offset: number;
}

/** The most that one look-up has to read. */
const MARK_BYTES = 64 * 1024;

export function byteOrderMarkLength(bytes: Bytes): number {
  const head = Buffer.alloc(3);
  bytes.copyTo(head, 0);
  return head.toString() === '\ufeff' ? 3 : 0;
}

function unitsOfByte(byte: number): number {
  return byte >= 0xf0 ? 2 : (byte & 0xc0) === 0x80 ? 0 : 1;
}

function unitsIn(text: Buffer): number {
  if (isAscii(text)) return text.length;
  let units = 0;
  for (const byte of text) units += unitsOfByte(byte);
  return units;
}

function isAtOrBefore(mark: Position, position: Position): boolean {
  return mark.line < position.line || (mark.line === position.line && mark.column <= position.column);
}

/** Byte offsets to lines and back. Counted on demand, so that indexing a file never pays for them. */
export class Positions {
  private readonly window: ReadWindow;
  private readonly marks: Mark[];
  private latest: Mark;

  constructor(private readonly bytes: Bytes) {
    this.window = new ReadWindow(bytes, MARK_BYTES);
    this.latest = { offset: byteOrderMarkLength(bytes), line: 1, column: 1 };
    this.marks = [this.latest];
  }

  at(offset: number): Position {
    const index = Math.floor(offset / MARK_BYTES);
    while (this.marks.length <= index && this.addMark());
    const mark = this.marks[Math.min(index, this.marks.length - 1)] ?? this.latest;
    const from = this.latest.offset >= mark.offset && this.latest.offset <= offset ? this.latest : mark;
    this.latest = this.advance(from, Math.min(Math.max(offset, from.offset), this.bytes.size));
    return { line: this.latest.line, column: this.latest.column };
  }

  offsetOf(position: Position): number {
    while (isAtOrBefore(this.marks.at(-1) ?? this.latest, position) && this.addMark());
    const mark = this.marks.findLast((candidate) => isAtOrBefore(candidate, position));
    if (!mark) return 0;
    let { offset, line, column } = mark;
    for (const byte of this.window.slice(offset, offset + MARK_BYTES + 4)) {
      const reached = line === position.line && (column >= position.column || byte === Byte.newline);
      if (reached && unitsOfByte(byte) > 0) break;
      if (byte === Byte.newline) [line, column] = [line + 1, 1];
      else column += unitsOfByte(byte);
      offset++;
    }
    return offset;
  }

  private addMark(): boolean {
    const offset = this.marks.length * MARK_BYTES;
    if (offset > this.bytes.size) return false;
    this.marks.push(this.advance(this.marks.at(-1) ?? this.latest, offset));
    return true;
  }

  private advance(from: Mark, offset: number): Mark {
    const text = this.window.slice(from.offset, offset);
    let { line, column } = from;
    let lineStart = 0;
    for (let newline; (newline = text.indexOf(Byte.newline, lineStart)) >= 0; lineStart = newline + 1) {
      line++;
      column = 1;
    }
    return { offset, line, column: column + unitsIn(text.subarray(lineStart)) };
  }
}
