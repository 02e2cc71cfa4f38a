// Turns a file as it was saved into UTF-8 with no byte order mark, and the same lines and columns.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type Bytes, MemoryBytes, readRange, skipBytes } from './bytes';
import { unpack } from './compression';
import { LIMITS } from './limits';
import { blankLineNumbers, isListing } from './listing';
import { pastLimit } from './refusal';

export interface Content {
  bytes: Bytes;
  /** Its first bytes, which have been read already. */
  head: Buffer;
  compressed: boolean;
  /** More than a byte order mark sets it apart from the saved bytes. */
  isConverted: boolean;
  /** The compressed data was cut off, so the content is only its beginning. */
  isCut: boolean;
}

/** Node takes a buffer below 4 KiB from a pool. */
const SIGNATURE_BYTES = 4000;
const MARK_BYTES = Buffer.byteLength('\ufeff');
/** A glance at a compressed log may follow first lines that are much longer than the glance. */
const UNPACKED_GLANCES = 16;

/** By the zero halves of two ASCII characters. */
function unmarkedUtf16([first, second, third, fourth]: Buffer): string | null {
  if (first && second === 0 && third && fourth === 0) return 'utf-16le';
  return first === 0 && second && third === 0 && fourth ? 'utf-16be' : null;
}

/** In steps, as the whole text may be longer than a string can be. */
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
  const start = readRange(stored, 0, SIGNATURE_BYTES);
  const unpacked = unpack(stored, start, UNPACKED_GLANCES * glanceBytes);
  let bytes: Bytes = unpacked ? new MemoryBytes(unpacked.content) : stored;
  let isConverted = unpacked !== null;
  let head = unpacked?.content.subarray(0, SIGNATURE_BYTES) ?? start;
  const convert = (kind: string, conversion: (whole: Buffer) => Buffer): void => {
    if (Math.min(bytes.size, glanceBytes) > LIMITS.convertedBytes) {
      throw pastLimit(`This ${kind} file`, LIMITS.convertedBytes);
    }
    bytes = new MemoryBytes(conversion(readRange(bytes, 0, glanceBytes)));
    head = readRange(bytes, 0, SIGNATURE_BYTES);
    isConverted = true;
  };

  const encoding = getBOMEncoding(head) ?? unmarkedUtf16(head);
  if (encoding === 'utf-8') [bytes, head] = [skipBytes(bytes, MARK_BYTES), head.subarray(MARK_BYTES)];
  else if (encoding) convert('UTF-16', (whole) => toUtf8(whole, encoding));
  if (isListing(head.toString('latin1'))) convert('line-numbered', blankLineNumbers);
  return { bytes, head, compressed: unpacked !== null, isConverted, isCut: unpacked?.isCut ?? false };
}
