// Turns a file as it was saved into UTF-8 with the same lines and columns.
import { type Bytes, MemoryBytes, readRange, ReadWindow } from './bytes';
import { unpack } from './compression';
import { LIMITS } from './limits';
import { blankLineNumbers, isListing } from './listing';
import { pastLimit } from './refusal';
import { Byte, LINE_REACH_BYTES } from './scanner';

export interface Content {
  bytes: Bytes;
  compressed: boolean;
  /** The compressed data was cut off, so the content is only its beginning. */
  isCut: boolean;
}

const SIGNATURE_BYTES = 4096;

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

/** Told from the stretch around the first line end, where most must be a CR with no LF. */
function endsLinesWithReturn(bytes: Bytes): boolean {
  const window = new ReadWindow(bytes, 16 * SIGNATURE_BYTES);
  for (let start = 0; start < LINE_REACH_BYTES && window.cover(start); start = window.end) {
    const first = window.view.indexOf(Byte.return);
    if (first >= 0) {
      const sample = window.slice(start, start + first + SIGNATURE_BYTES).toString('latin1');
      return sample.split(/\r(?=[^\r\n])/).length > sample.split('\n').length;
    }
    if (window.view.includes(Byte.newline)) break;
  }
  return false;
}

function returnsToNewlines(buffer: Buffer): Buffer {
  for (let index = -1; (index = buffer.indexOf(Byte.return, index + 1)) >= 0;) {
    if (buffer[index + 1] !== Byte.newline) buffer[index] = Byte.newline;
  }
  return buffer;
}

/** `glanceBytes` converts only that much of the file, which is enough to recognise it. */
export function openContent(stored: Bytes, glanceBytes = Infinity): Content {
  const unpacked = unpack(stored, glanceBytes);
  let bytes = unpacked ? new MemoryBytes(unpacked.content) : stored;
  const head = (): Buffer => readRange(bytes, 0, SIGNATURE_BYTES);
  const convert = (kind: string, conversion: (whole: Buffer) => Buffer): void => {
    if (Math.min(bytes.size, glanceBytes) > LIMITS.convertedBytes) {
      throw pastLimit(`This ${kind} file`, LIMITS.convertedBytes);
    }
    bytes = new MemoryBytes(conversion(readRange(bytes, 0, glanceBytes)));
  };

  const encoding = utf16Of(head());
  if (encoding) convert('UTF-16', (whole) => toUtf8(whole, encoding));
  if (endsLinesWithReturn(bytes)) convert('CR-only', returnsToNewlines);
  if (isListing(head().toString())) convert('line-numbered', blankLineNumbers);
  return { bytes, compressed: unpacked !== null, isCut: unpacked?.isCut ?? false };
}
