import { type Bytes, CHUNK_BYTES, ReadWindow, type Span } from './bytes';

export const Byte = {
  tab: 0x09,
  newline: 0x0a,
  return: 0x0d,
  space: 0x20,
  quote: 0x22,
  star: 0x2a,
  comma: 0x2c,
  slash: 0x2f,
  colon: 0x3a,
  openArray: 0x5b,
  backslash: 0x5c,
  closeArray: 0x5d,
  openObject: 0x7b,
  closeObject: 0x7d,
} as const;

/** Most of a pretty-printed file is indentation. */
const FOUR_SPACES = 0x20202020;

/** What `byteAt` gives past the limit, and `skipValue` for a value that runs into it. */
export const END = -1;

/** How far recognition follows the first lines of a log, which a pasted image makes megabytes long. */
export const LINE_REACH_BYTES = 32 * 2 ** 20;

export function isOpener(byte: number): boolean {
  return byte === Byte.openObject || byte === Byte.openArray;
}

export function isCloser(byte: number): boolean {
  return byte === Byte.closeObject || byte === Byte.closeArray;
}

export function isSpace(byte: number): boolean {
  return byte === Byte.space || byte === Byte.newline || byte === Byte.return || byte === Byte.tab;
}

/**
 * Passes over a string's bytes four at a time, up to a quote, a backslash, a byte below 0x0e, or near `last`. Taking a
 * number from each byte of a word sets the top bit of the first byte that is less than it.
 */
function skipPlainText(words: DataView, from: number, last: number): number {
  let index = from;
  for (; index + 4 <= last; index += 4) {
    const word = words.getInt32(index, true);
    const less = ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x0e0e0e0e);
    const found = less & ~word & 0x80808080;
    if (found !== 0) return index + ((31 - Math.clz32(found & -found)) >> 3);
  }
  return index;
}

/** Finds where JSON values end without parsing them, so that a file is never one string. */
export class Scanner {
  constructor(
    bytes: Bytes,
    readonly limit = bytes.size,
    chunkBytes = CHUNK_BYTES,
    readonly window = new ReadWindow(bytes, chunkBytes),
  ) {}

  /** For one record: reads no more than the record. */
  static within(bytes: Bytes, start: number, end: number): Scanner {
    return new Scanner(bytes, end, Math.max(1, Math.min(end - start, CHUNK_BYTES)));
  }

  byteAt(position: number): number {
    const { window } = this;
    return position < this.limit && window.cover(position) ? (window.view[position - window.start] ?? END) : END;
  }

  text(start: number, end: number): string {
    return this.window.text(start, Math.min(end, this.limit));
  }

  /** The last byte of the line's break, or the limit. */
  lineEnd(position: number): number {
    return this.window.lineEnd(position, this.limit);
  }

  trimmed(from: number, to: number): Span {
    let start = from;
    let end = to;
    while (start < end && isSpace(this.byteAt(start))) start++;
    while (end > start && isSpace(this.byteAt(end - 1))) end--;
    return { start, end };
  }

  /** Skips white space and comments. */
  skipSpace(from: number): number {
    for (let position = from; ;) {
      const byte = this.byteAt(position);
      const next = isSpace(byte) ? position + 1 : byte === Byte.slash ? this.skipComment(position) : position;
      if (next === position) return position;
      position = next;
    }
  }

  /** The position after the value that starts at `from`, or END. */
  skipValue(from: number): number {
    const first = this.byteAt(from);
    return first === Byte.quote || isOpener(first) ? this.skipNested(from) : this.skipScalar(from);
  }

  private skipScalar(from: number): number {
    for (let position = from + 1; ; position++) {
      const byte = this.byteAt(position);
      if (byte === END) return END;
      if (isSpace(byte) || isCloser(byte) || isOpener(byte)) return position;
      if (byte === Byte.comma || byte === Byte.quote || byte === Byte.slash) return position;
    }
  }

  private skipComment(from: number): number {
    const kind = this.byteAt(from + 1);
    if (kind === Byte.slash) return this.lineEnd(from);
    if (kind !== Byte.star) return from;
    for (let position = from + 3; ; position++) {
      const byte = this.byteAt(position);
      if (byte === END) return this.limit;
      if (byte === Byte.slash && this.byteAt(position - 1) === Byte.star) return position + 1;
    }
  }

  /** The hot loop of every document. A line break ends a string, so that one lost quote doesn't invert the rest. */
  private skipNested(from: number): number {
    const { window, limit } = this;
    let depth = 0;
    let inString = false;
    let position = from;
    while (position < limit && window.cover(position)) {
      const { view, words, start } = window;
      const length = Math.min(view.length, limit - start);
      let index = position - start;
      let slash = false;
      while (index < length && !slash) {
        if (inString) index = skipPlainText(words, index, length - 1);
        const byte = view[index++] ?? 0;
        if (inString) {
          if (byte === 0x5c) index++;
          else if (byte === 0x22 || byte === 0x0a || byte === 0x0d) {
            inString = false;
            if (depth === 0) return start + index;
          }
        } else if (byte === 0x20) {
          while (index + 4 <= length && words.getInt32(index, true) === FOUR_SPACES) index += 4;
        } else if (byte === 0x22) inString = true;
        else if (byte === 0x7b || byte === 0x5b) depth++;
        else if (byte === 0x7d || byte === 0x5d) {
          if (--depth === 0) return start + index;
        } else if (byte === 0x2f) slash = true;
      }
      position = start + index;
      if (slash) position = Math.max(position, this.skipComment(position - 1));
    }
    return END;
  }
}
