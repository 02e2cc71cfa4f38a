import { constants, gunzipSync, inflateRawSync } from 'node:zlib';
import { Decompress, ZstdErrorCode } from 'fzstd';
import { quote } from '../display/text';
import { type Member, membersOf, ZipMethod } from './archive';
import { type Bytes, readRange } from './bytes';
import { LIMITS } from './limits';
import { causeOf, pastLimit, Refusal } from './refusal';

export interface Unpacked {
  content: Buffer;
  /** The compressed data stops before its end mark. */
  isCut: boolean;
}

/** Gives all that `packed` holds, also if it was cut short. It may stop early once it has more than `enough`. */
type Unpacker = (packed: Buffer, enough: number) => Unpacked;

/** zstd yields nothing of a block until it has all of it, and a block is up to 128 KiB. */
const PACKED_HEAD_BYTES = 160 * 1024;
/** fzstd recurses for each frame in a piece, and a log that was appended to has many small frames. */
const ZSTD_PIECE_BYTES = 4096;

const gunzip: Unpacker = (packed) => {
  const maxOutputLength = LIMITS.convertedBytes;
  try {
    return { content: gunzipSync(packed, { maxOutputLength }), isCut: false };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
    const finishFlush = constants.Z_SYNC_FLUSH;
    return { content: gunzipSync(packed, { maxOutputLength, finishFlush }), isCut: true };
  }
};

const unzstd: Unpacker = (packed, enough) => {
  const blocks: Uint8Array[] = [];
  let size = 0;
  const stream = new Decompress((block) => {
    // fzstd moves its whole window after each block, and has no option to limit the window that a frame asks for.
    const windowBytes = (stream as unknown as { s?: { e?: number } }).s?.e ?? 0;
    if (size > enough || windowBytes > LIMITS.zstdWindowBytes) throw new RangeError();
    size += block.length;
    blocks.push(block);
  });
  let isCut = false;
  try {
    for (let start = 0, end; start < packed.length; start = end) {
      end = start + ZSTD_PIECE_BYTES;
      stream.push(packed.subarray(start, end), end >= packed.length);
    }
  } catch (error) {
    const { code } = error as { code?: number };
    const isPastLimit = error instanceof RangeError || code === ZstdErrorCode.WindowSizeTooLarge;
    if (isPastLimit && size <= enough) throw pastLimit("The zstd file's window", LIMITS.zstdWindowBytes);
    isCut = code === ZstdErrorCode.UnexpectedEOF;
    if (!isCut && !isPastLimit) throw error;
  }
  if (size > LIMITS.convertedBytes) throw tooLarge();
  return { content: Buffer.concat(blocks), isCut };
};

const NEWLINE = Buffer.from('\n');

function unpackMember({ name, method, packed }: Member, limit: number): Buffer {
  if (method === ZipMethod.stored) return packed;
  if (method === ZipMethod.deflate) return inflateRawSync(packed, { maxOutputLength: limit + 1 });
  if (method === ZipMethod.zstd) return unzstd(packed, limit).content;
  throw new Refusal(
    `${quote(name)} in this ZIP archive is packed by method ${method}. Only deflate and zstd can be read.`,
  );
}

/** Its members, one after the other, are the records. */
const unzip: Unpacker = (archive, enough) => {
  const { members, isCut } = membersOf(archive);
  if (members.length === 0)
    throw new Refusal('This ZIP archive holds no log of Inspect. Unpack any other trace first.');
  const parts: Buffer[] = [];
  let size = 0;
  for (const member of members) {
    if (size > enough) break;
    const left = LIMITS.convertedBytes - size;
    const content = unpackMember(member, left);
    if (content.length > left) throw tooLarge();
    parts.push(content, NEWLINE);
    size += content.length;
  }
  return { content: Buffer.concat(parts), isCut };
};

const UNPACKERS = Object.entries({ '1f8b': gunzip, '28b52ffd': unzstd, '504b0304': unzip });

function tooLarge(): Refusal {
  return pastLimit('The unpacked content', LIMITS.convertedBytes);
}

/** Null for a file whose `start` shows no compression. With `headBytes`, only its opening, of at most that size. */
export function unpack(bytes: Bytes, start: Buffer, headBytes = Infinity): Unpacked | null {
  const magic = start.toString('hex', 0, 4);
  const unpacker = UNPACKERS.find(([mark]) => magic.startsWith(mark))?.[1];
  if (!unpacker) return null;
  const length = headBytes < Infinity ? PACKED_HEAD_BYTES : bytes.size;
  if (length > LIMITS.convertedBytes) throw tooLarge();
  try {
    const { content, isCut } = unpacker(readRange(bytes, 0, length), Math.min(headBytes, LIMITS.convertedBytes));
    return { content: content.subarray(0, headBytes), isCut: isCut && headBytes === Infinity };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    throw isTooLarge ? tooLarge() : new Refusal(`The compressed file is damaged: ${causeOf(error)}.`);
  }
}
