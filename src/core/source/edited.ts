import { countWhile } from '../lists';
import type { Bytes, Span } from './bytes';

/** Puts `bytes` in place of a stretch, which may be empty. */
export interface Edit extends Span {
  bytes: Buffer;
}

/** A stretch of the original, or new bytes. */
type Part = Span | Buffer;

function lengthOf(part: Part): number {
  return Buffer.isBuffer(part) ? part.length : part.end - part.start;
}

/** A file as it would be after some edits, read from the original as needed, so that its size doesn't matter. */
export class EditedBytes implements Bytes {
  readonly isOnDisk = false;
  readonly size: number = 0;
  private readonly starts: number[] = [];

  constructor(
    private readonly original: Bytes,
    readonly originalSize = original.size,
    private readonly parts: Part[] = [{ start: 0, end: originalSize }],
  ) {
    for (const part of parts) {
      this.starts.push(this.size);
      this.size += lengthOf(part);
    }
  }

  /** `edits` are in order, and don't overlap. */
  with(edits: readonly Edit[]): EditedBytes {
    const parts: Part[] = [];
    let done = 0;
    for (const { start, end, bytes } of edits) {
      for (const part of this.partsIn(done, start)) parts.push(part);
      if (bytes.length > 0) parts.push(bytes);
      done = end;
    }
    return new EditedBytes(this.original, this.originalSize, parts.concat([...this.partsIn(done, this.size)]));
  }

  /** All the edits so far, as edits of the original. */
  edits(): Edit[] {
    const edits: Edit[] = [];
    let [done, added]: [number, Buffer[]] = [0, []];
    for (const part of [...this.parts, { start: this.originalSize, end: this.originalSize }]) {
      if (Buffer.isBuffer(part)) added.push(part);
      else {
        if (part.start > done || added.length > 0)
          edits.push({ start: done, end: part.start, bytes: Buffer.concat(added) });
        [done, added] = [part.end, []];
      }
    }
    return edits;
  }

  /** Where a byte stands in the original. A new one stands where it was put in. */
  originalOffset(offset: number): number {
    for (let index = this.indexAt(offset), part; (part = this.parts[index]); index--) {
      if (!Buffer.isBuffer(part)) return Math.min(part.end, part.start + offset - (this.starts[index] ?? 0));
    }
    return 0;
  }

  copyTo(target: Buffer, position: number): number {
    let copied = 0;
    for (const part of this.partsIn(position, position + target.length)) {
      const rest = target.subarray(copied, copied + lengthOf(part));
      copied += Buffer.isBuffer(part) ? part.copy(rest) : this.original.copyTo(rest, part.start);
    }
    return copied;
  }

  release(): void {
    this.original.release();
  }

  private indexAt(offset: number): number {
    return Math.max(0, countWhile(this.starts, (start) => start <= offset) - 1);
  }

  private *partsIn(from: number, to: number): Iterable<Part> {
    for (let index = this.indexAt(from), part; (part = this.parts[index]); index++) {
      const at = this.starts[index] ?? 0;
      const [start, end] = [Math.max(0, from - at), Math.min(lengthOf(part), to - at)];
      if (start >= end) return;
      yield Buffer.isBuffer(part) ? part.subarray(start, end) : { start: part.start + start, end: part.start + end };
    }
  }
}
