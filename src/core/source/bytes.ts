import { decodeUtf8 } from './decode';

/** Ranged, synchronous reads from a file or from memory. */
export interface Bytes {
  readonly size: number;
  /** Copies from `position` until `target` is full or the bytes end, and returns the count. */
  copyTo(target: Buffer, position: number): number;
  /** Lets go of any handle until the next read. */
  release(): void;
}

export class MemoryBytes implements Bytes {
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

export function readRange(bytes: Bytes, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(end, bytes.size) - start));
  return buffer.subarray(0, bytes.copyTo(buffer, start));
}

export const CHUNK_BYTES = 2 ** 20;

/** A reused buffer that slides over the bytes, so that reading a file allocates next to nothing. */
export class ReadWindow {
  /** The bytes from `start` up to `end`. */
  view: Buffer = Buffer.alloc(0);
  start = 0;
  end = 0;
  private store = this.view;

  constructor(
    private readonly bytes: Bytes,
    private readonly chunkBytes = CHUNK_BYTES,
  ) {}

  /** Moves, if it must, to hold `length` bytes from `position`, or all that are left. False if none is. */
  cover(position: number, length = 1): boolean {
    if (position >= this.start && position + length <= this.end) return true;
    const wanted = Math.max(0, Math.min(Math.max(length, this.chunkBytes), this.bytes.size - position));
    if (this.store.length < wanted) this.store = Buffer.allocUnsafe(wanted);
    this.view = this.store.subarray(0, this.bytes.copyTo(this.store.subarray(0, wanted), position));
    this.start = position;
    this.end = position + this.view.length;
    return this.view.length > 0;
  }

  /** Valid until the window next moves. */
  slice(start: number, end: number): Buffer {
    this.cover(start, end - start);
    return this.view.subarray(start - this.start, end - this.start);
  }

  text(start: number, end: number): string {
    this.cover(start, end - start);
    return decodeUtf8(this.view, start - this.start, end - this.start);
  }

  /** The position of the next such byte before `limit`, or -1. */
  find(byte: number, from: number, limit = this.bytes.size): number {
    for (let position = from; position < limit && this.cover(position); position = this.end) {
      const index = this.view.indexOf(byte, position - this.start);
      if (index >= 0) return this.start + index < limit ? this.start + index : -1;
    }
    return -1;
  }
}
