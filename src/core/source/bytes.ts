export interface Span {
  start: number;
  end: number;
}

/** Ranged, synchronous reads from a file or from memory. */
export interface Bytes {
  readonly size: number;
  readonly isOnDisk: boolean;
  /** Copies from `position` until `target` is full or the bytes end, and returns the count. */
  copyTo(target: Buffer, position: number): number;
  /** Lets go of any handle until the next read. */
  release(): void;
}

export class MemoryBytes implements Bytes {
  readonly isOnDisk = false;

  constructor(private readonly buffer: Buffer) {}

  get size(): number {
    return this.buffer.length;
  }

  copyTo(target: Buffer, position: number): number {
    return position < this.size ? this.buffer.copy(target, 0, position) : 0;
  }

  release(): void {
    // Nothing is held open.
  }
}

/** The bytes after the first `count`. It grows with them. */
export function skipBytes(bytes: Bytes, count: number): Bytes {
  return {
    get size() {
      return bytes.size - count;
    },
    isOnDisk: bytes.isOnDisk,
    copyTo: (target, position) => bytes.copyTo(target, position + count),
    release: () => bytes.release(),
  };
}

export function readRange(bytes: Bytes, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(end, bytes.size) - start));
  return buffer.subarray(0, bytes.copyTo(buffer, start));
}

export const CHUNK_BYTES = 2 ** 20;
const LF = 0x0a;
const CR = 0x0d;

/** A reused buffer that slides over the bytes, so that reading a file allocates next to nothing. */
export class ReadWindow {
  /** The bytes from `start` up to `end`. */
  view: Buffer = Buffer.alloc(0);
  /** The same bytes, and whatever the buffer holds after them. */
  words = new DataView(this.view.buffer);
  start = 0;
  end = 0;
  private store = this.view;
  /** Stretches of `view` known to lack the byte. Without them, a file with no CR would be searched anew for each line. */
  private readonly noNewline: Span = { start: 0, end: -1 };
  private readonly noReturn: Span = { start: 0, end: -1 };

  constructor(
    private readonly bytes: Bytes,
    private readonly chunkBytes = CHUNK_BYTES,
  ) {}

  /** Moves, if it must, to hold `length` bytes from `position`, or all that are left. False if none is. */
  cover(position: number, length = 1): boolean {
    if (position >= this.start && position + length <= this.end) return true;
    const wanted = Math.max(0, Math.min(Math.max(length, this.chunkBytes), this.bytes.size - position));
    if (this.store.length < wanted) {
      this.store = Buffer.allocUnsafe(wanted);
      this.words = new DataView(this.store.buffer, this.store.byteOffset, wanted);
    }
    this.view = this.store.subarray(0, this.bytes.copyTo(this.store.subarray(0, wanted), position));
    this.start = position;
    this.end = position + this.view.length;
    this.noNewline.end = this.noReturn.end = -1;
    return this.view.length > 0;
  }

  /** Valid until the window next moves. */
  slice(start: number, end: number): Buffer {
    this.cover(start, end - start);
    return this.view.subarray(start - this.start, end - this.start);
  }

  text(start: number, end: number): string {
    this.cover(start, end - start);
    return this.view.toString('utf8', start - this.start, end - this.start);
  }

  /** The last byte of the next line break (LF, CRLF or CR), or `limit` if that comes first. */
  lineEnd(from: number, limit: number): number {
    for (let position = from; position < limit && this.cover(position); position = this.end) {
      const index = position - this.start;
      const found = Math.min(this.find(LF, index, this.noNewline), this.find(CR, index, this.noReturn));
      if (found === this.view.length) continue;
      const end = this.start + found;
      const isPair = this.view[found] === CR && this.cover(end + 1) && this.view[end + 1 - this.start] === LF;
      return Math.min(isPair ? end + 1 : end, limit);
    }
    return limit;
  }

  private find(byte: number, index: number, known: Span): number {
    if (index < known.start || index > known.end) {
      const found = this.view.indexOf(byte, index);
      known.start = index;
      known.end = found < 0 ? this.view.length : found;
    }
    return known.end;
  }
}
