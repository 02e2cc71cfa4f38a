import { isAscii } from 'node:buffer';
import { type Bytes, ReadWindow } from './bytes';

/** Both start at 1; the column counts UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

interface Mark extends Position {
  offset: number;
}

/** The most that one look-up has to read. */
const MARK_BYTES = 8 * 1024;
/** UTF-8 falls into step within this many bytes. */
const SYNC_BYTES = 3;

function isAtOrBefore(mark: Position, position: Position): boolean {
  return mark.line < position.line || (mark.line === position.line && mark.column <= position.column);
}

/** Byte offsets to lines and back. Counted on demand, so that indexing a file never pays for them. */
export class Positions {
  private readonly window: ReadWindow;
  private latest: Mark = { offset: 0, line: 1, column: 1 };
  private readonly marks = [this.latest];

  constructor(private readonly bytes: Bytes) {
    this.window = new ReadWindow(bytes, 8 * MARK_BYTES);
  }

  at(offset: number): Position {
    const index = Math.floor(offset / MARK_BYTES);
    while (this.marks.length <= index && this.addMark());
    const mark = this.marks[Math.min(index, this.marks.length - 1)] ?? this.latest;
    const from = this.latest.offset >= mark.offset && this.latest.offset <= offset ? this.latest : mark;
    const reached = this.advance(from, Math.min(Math.max(offset, from.offset), this.bytes.size));
    // The end of the file is not remembered: a CR there may yet become a CRLF.
    if (reached.offset < this.bytes.size) this.latest = reached;
    return { line: reached.line, column: reached.column };
  }

  offsetOf(position: Position): number {
    while (isAtOrBefore(this.marks.at(-1) ?? this.latest, position) && this.addMark());
    const mark = this.marks.findLast((candidate) => isAtOrBefore(candidate, position));
    if (!mark) return 0;
    let [low, high] = [mark.offset, Math.min(mark.offset + MARK_BYTES, this.bytes.size)];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (isAtOrBefore(this.at(middle), position)) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private addMark(): boolean {
    const offset = this.marks.length * MARK_BYTES;
    if (offset >= this.bytes.size) return false;
    this.marks.push(this.advance(this.marks.at(-1) ?? this.latest, offset));
    return true;
  }

  private advance(from: Mark, offset: number): Mark {
    let { line, column, offset: start } = from;
    for (let end; (end = this.window.lineEnd(start, offset)) < offset; start = end + 1) {
      line++;
      column = 1;
    }
    const units = isAscii(this.window.slice(start, offset)) ? offset - start : this.unitsIn(start, offset);
    return { offset, line, column: column + units };
  }

  /** By decoding, so that a byte which is not UTF-8 is one column as in an editor. `start` may be inside a character. */
  private unitsIn(start: number, end: number): number {
    const lead = Math.min(start, SYNC_BYTES);
    const text = this.window.slice(start - lead, end);
    return text.toString().length - text.toString('utf8', 0, lead).length;
  }
}
