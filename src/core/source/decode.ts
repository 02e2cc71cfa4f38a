import { isAscii, isUtf8, transcode } from 'node:buffer';

/** Below this, the vector routines cost more to call than they save. */
const MIN_VECTOR_BYTES = 2048;
/** Above this, the second copy would cost too much memory. */
const MAX_TRANSCODED_BYTES = 16 * 2 ** 20;

/** As `bytes.toString('utf8', start, end)`, which goes byte by byte from the first character that is not ASCII. */
export function decodeUtf8(bytes: Buffer, start: number, end: number): string {
  if (end - start < MIN_VECTOR_BYTES) return bytes.toString('utf8', start, end);
  const part = bytes.subarray(start, end);
  if (isAscii(part)) return part.toString('latin1');
  if (part.length > MAX_TRANSCODED_BYTES || !isUtf8(part)) return part.toString();
  return transcode(part, 'utf8', 'utf16le').toString('utf16le');
}

/** False proves that the text's bytes were all UTF-8, and costs nothing for a text in ASCII. */
export function mayBeMisencoded(text: string): boolean {
  return text.includes('\ufffd');
}
