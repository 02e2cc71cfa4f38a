// Turns a file as it was saved into UTF-8 with the same lines and columns.
import zlib from 'node:zlib';
import { type Bytes, MemoryBytes, readRange } from './bytes';
import { LIMITS } from './limits';
import { blankLineNumbers, isListing } from './listing';
import { causeOf, pastLimit, Refusal } from './refusal';

export interface Content {
  bytes: Bytes;
  compressed: boolean;
}

type Unpack = (packed: Buffer, options: zlib.ZlibOptions) => Buffer;

const SIGNATURE_BYTES = 4096;

function unpackerFor(head: Buffer): Unpack | null {
  // The flush mode lets a file that was cut short give up all that it holds.
  if (head[0] === 0x1f && head[1] === 0x8b) {
    return (packed, options) => zlib.gunzipSync(packed, { ...options, finishFlush: zlib.constants.Z_SYNC_FLUSH });
  }
  if (head.length < 4 || head.readUInt32LE() !== 0xfd2fb528) return null;
  const { zstdDecompressSync } = zlib as { zstdDecompressSync?: Unpack };
  if (zstdDecompressSync) return zstdDecompressSync;
  throw new Refusal('The file is zstd-compressed, which needs Node 22.15 or later; unpack it with "zstd -d" first.');
}

function unpack(packed: Buffer, unpacker: Unpack): Buffer {
  try {
    return unpacker(packed, { maxOutputLength: LIMITS.convertedBytes });
  } catch (error) {
    if (error instanceof RangeError) throw pastLimit('The unpacked content', LIMITS.convertedBytes);
    throw new Refusal(`The compressed file is damaged: ${causeOf(error)}.`);
  }
}

/** By its byte order mark or, without one, by the zero halves of two ASCII characters. */
function utf16Of(head: Buffer): 'utf-16le' | 'utf-16be' | null {
  const [first, second, third, fourth] = head;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth)) return 'utf-16be';
  return null;
}

function toUtf8(buffer: Buffer, encoding: string): Buffer {
  const decoder = new TextDecoder(encoding);
  const step = 2 ** 24;
  const parts: Buffer[] = [];
  for (let start = 0; start < buffer.length; start += step) {
    parts.push(Buffer.from(decoder.decode(buffer.subarray(start, start + step), { stream: true })));
  }
  return Buffer.concat(parts);
}

/** `glanceBytes` converts only that much of the file, which is enough to recognise it. */
export function openContent(stored: Bytes, glanceBytes = Infinity): Content {
  let bytes = stored;
  const head = (): Buffer => readRange(bytes, 0, SIGNATURE_BYTES);
  const convert = (conversion: (whole: Buffer) => Buffer, wanted = glanceBytes): void => {
    if (Math.min(bytes.size, wanted) > LIMITS.convertedBytes) {
      throw pastLimit('A compressed, UTF-16 or line-numbered file', LIMITS.convertedBytes);
    }
    bytes = new MemoryBytes(conversion(readRange(bytes, 0, wanted)));
  };

  const unpacker = unpackerFor(head());
  // Deflate expands up to a thousandfold, so a glance takes little of it.
  if (unpacker) convert((whole) => unpack(whole, unpacker), glanceBytes / 16);
  const encoding = utf16Of(head());
  if (encoding) convert((whole) => toUtf8(whole, encoding));
  if (isListing(head().toString())) convert(blankLineNumbers);
  return { bytes, compressed: unpacker !== null };
}
