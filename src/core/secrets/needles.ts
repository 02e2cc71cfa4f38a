const BLOCK_BYTES = 8;

/** Finds any of many three-byte needles in one pass, which costs a fraction of a pattern or of one search for each. */
export class Needles {
  /** Every needle has a pair of its bytes at an even offset, so only those pairs need a look. */
  private readonly pairs = new Uint8Array(2 ** 16);
  private readonly triples = new Set<number>();

  constructor(needles: readonly string[]) {
    for (const needle of needles) {
      const bytes = Buffer.from(needle, 'latin1');
      this.pairs[bytes.readUInt16LE(0)] = this.pairs[bytes.readUInt16LE(1)] = 1;
      this.triples.add(bytes.readUIntLE(0, 3));
    }
  }

  /** The offsets at which a needle starts, in order. */
  find(bytes: Buffer): number[] {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const found: number[] = [];
    for (let offset = 0; offset < bytes.length; offset += BLOCK_BYTES) {
      offset = this.nextCandidate(view, offset, bytes.length - BLOCK_BYTES);
      this.confirm(view, offset, Math.min(offset + BLOCK_BYTES, bytes.length), found);
    }
    return found;
  }

  /** The first block that holds a pair, or the remainder after the last block. It calls nothing, to stay in registers. */
  private nextCandidate(view: DataView, from: number, lastBlock: number): number {
    const { pairs } = this;
    let offset = from;
    for (; offset <= lastBlock; offset += BLOCK_BYTES) {
      const low = view.getInt32(offset, true);
      const high = view.getInt32(offset + 4, true);
      const hit =
        (pairs[low & 0xffff] ?? 0) | (pairs[low >>> 16] ?? 0) | (pairs[high & 0xffff] ?? 0) | (pairs[high >>> 16] ?? 0);
      if (hit) break;
    }
    return offset;
  }

  private confirm(view: DataView, from: number, to: number, found: number[]): void {
    for (let offset = from; offset + 2 <= to; offset += 2) {
      const pair = view.getUint16(offset, true);
      if (!this.pairs[pair]) continue;
      if (offset > 0 && this.triples.has(view.getUint8(offset - 1) | (pair << 8))) found.push(offset - 1);
      if (offset + 2 < view.byteLength && this.triples.has(pair | (view.getUint8(offset + 2) << 16)))
        found.push(offset);
    }
  }
}
