import zlib from 'node:zlib';
import { type Bytes, readRange } from './bytes';
import { LIMITS } from './limits';
import { causeOf, pastLimit, Refusal } from './refusal';

export interface Unpacked {
  content: Buffer;
  /** The compressed data stops before its end mark. */
  isCut: boolean;
}

/** Gives up all that `packed` holds, also if it was cut short. Throws a `RangeError` past `maxOutputLength`. */
type Unpacker = (packed: Buffer, maxOutputLength: number) => Unpacked;

const ZSTD_MAGIC = 0xfd2fb528;
/** A head may unpack to this many times the size that was asked for. */
const HEAD_SLACK = 16;
const PROBE_BYTES = 16 * 1024;

const gunzip: Unpacker = (packed, maxOutputLength) => {
  try {
    return { content: zlib.gunzipSync(packed, { maxOutputLength }), isCut: false };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
    const finishFlush = zlib.constants.Z_SYNC_FLUSH;
    return { content: zlib.gunzipSync(packed, { maxOutputLength, finishFlush }), isCut: true };
  }
};

/** By the sizes in its headers (RFC 8878). Past the end of `packed` if the frame is cut short. */
function zstdFrameEnd(packed: Buffer, start: number): number {
  if (start + 8 > packed.length) return Infinity;
  const isSkippable = packed.readUInt32LE(start) >>> 4 === 0x184d2a5;
  if (isSkippable) return start + 8 + packed.readUInt32LE(start + 4);
  const flags = packed.readUInt8(start + 4);
  const isSingleSegment = (flags & 0x20) !== 0;
  const sizeBytes = flags >> 6 ? 2 ** (flags >> 6) : Number(isSingleSegment);
  const dictionaryBytes = (1 << (flags & 3)) >> 1;
  const checksumBytes = flags & 4;
  for (let block = start + 5 + Number(!isSingleSegment) + dictionaryBytes + sizeBytes; block + 3 <= packed.length;) {
    const header = packed.readUIntLE(block, 3);
    const isRun = (header & 6) === 2;
    block += 3 + (isRun ? 1 : header >> 3);
    if (header & 1) return block + checksumBytes;
  }
  return Infinity;
}

/** Node stops after one frame and says nothing of a cut, and a log that was appended to has many frames. */
const unzstd: Unpacker = (packed, maxOutputLength) => {
  const { zstdDecompressSync } = zlib as { zstdDecompressSync?: (frame: Buffer, options: zlib.ZlibOptions) => Buffer };
  if (!zstdDecompressSync) {
    throw new Refusal('The file is zstd-compressed, which needs Node 22.15 or later; unpack it with "zstd -d" first.');
  }
  const parts: Buffer[] = [];
  let start = 0;
  for (let room = maxOutputLength; start < packed.length;) {
    const frame = packed.subarray(start, (start = zstdFrameEnd(packed, start)));
    // 1 is ZSTD_e_flush, with which a cut frame gives up its whole blocks.
    const part = zstdDecompressSync(frame, { maxOutputLength: room, finishFlush: 1 });
    room -= part.length;
    // A short result is a view of a much larger buffer.
    parts.push(part.length < zlib.constants.Z_DEFAULT_CHUNK ? Buffer.from(part) : part);
  }
  return { content: Buffer.concat(parts), isCut: start > packed.length };
};

function unpackerOf(bytes: Bytes): Unpacker | null {
  const magic = readRange(bytes, 0, 4);
  if (magic[0] === 0x1f && magic[1] === 0x8b) return gunzip;
  return magic.length === 4 && magic.readUInt32LE() === ZSTD_MAGIC ? unzstd : null;
}

/** Takes less and less of the file until it fits, as a few kilobytes can unpack to gigabytes. */
function unpackHead(bytes: Bytes, unpacker: Unpacker, wanted: number): Unpacked {
  for (let length = wanted / 4; ; length = Math.floor(length / 4)) {
    try {
      return { content: unpacker(readRange(bytes, 0, length), HEAD_SLACK * wanted).content, isCut: false };
    } catch (error) {
      if (!(error instanceof RangeError) || length < 16) throw error;
    }
  }
}

/**
 * Spares filling a gigabyte only to refuse it. Neither sign is enough alone: the opening may be unlike the rest, and
 * the stated size is modulo 4 GiB, and arbitrary in a cut file.
 */
function isSurelyTooLarge(gzip: Bytes): boolean {
  if (gzip.size < PROBE_BYTES) return false;
  const expansion = gunzip(readRange(gzip, 0, PROBE_BYTES), LIMITS.convertedBytes).content.length / PROBE_BYTES;
  const estimate = expansion * gzip.size;
  const stated = readRange(gzip, gzip.size - 4, gzip.size).readUInt32LE();
  return estimate > LIMITS.convertedBytes && (stated > LIMITS.convertedBytes || estimate > 0.9 * 2 ** 32);
}

/** Null for a file that is not compressed. With `headBytes`, only its opening. */
export function unpack(bytes: Bytes, headBytes = Infinity): Unpacked | null {
  const unpacker = unpackerOf(bytes);
  if (!unpacker) return null;
  const tooLarge = pastLimit('The unpacked content', LIMITS.convertedBytes);
  try {
    if (headBytes < Infinity) return unpackHead(bytes, unpacker, headBytes);
    if (bytes.size > LIMITS.convertedBytes || (unpacker === gunzip && isSurelyTooLarge(bytes))) throw tooLarge;
    return unpacker(readRange(bytes, 0, bytes.size), LIMITS.convertedBytes);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw error instanceof RangeError ? tooLarge : new Refusal(`The compressed file is damaged: ${causeOf(error)}.`);
  }
}
