// Short hashes, and lists of them packed into one string, as thousands of lists are held at once.
import { createHash, type Hash } from 'node:crypto';
import { prettyJson } from '../../model/content';
import { type Bytes, CHUNK_BYTES, readRange } from '../../source/bytes';

const HASH_CHARS = 10;
const KEY_CHARS = 20;

function fed(parts: readonly unknown[]): Hash {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(`${typeof part === 'string' ? part : prettyJson(part)}\0`);
  return hash;
}

function short(hash: Hash): string {
  return hash.digest('base64url').slice(0, HASH_CHARS);
}

export function hashOf(parts: readonly unknown[]): string {
  return short(fed(parts));
}

/** Longer, and in hexadecimal, since users see it and join tables by it. */
export function keyFrom(parts: readonly unknown[]): string {
  return fed(parts).digest('hex').slice(0, KEY_CHARS);
}

export function hashAt(packed: string, index: number): string {
  return packed.slice(index * HASH_CHARS, (index + 1) * HASH_CHARS);
}

export function unpack(packed: string): string[] {
  return Array.from({ length: packed.length / HASH_CHARS }, (_, index) => hashAt(packed, index));
}

export interface FileHashes {
  /** Packed: what `whole` was each time before a line of JSON was appended. */
  earlier: string;
  /** Null if only the start of the file was hashed. */
  whole: string | null;
}

const RECORD_START = /^(?=\{)/m;
/** Left out, so that a copy with other indents or line ends has the same hashes. */
const LAYOUT = /[ \t\r\n]+|^\xef\xbb\xbf/g;

/** Of the bytes before `end`. */
export function hashFile(bytes: Bytes, end: number): FileHashes {
  const hash = createHash('sha1');
  const earlier: string[] = [];
  const isWhole = end >= bytes.size;
  for (let start = 0; start < end; start += CHUNK_BYTES) {
    const chunk = readRange(bytes, start, Math.min(start + CHUNK_BYTES, end));
    for (const record of chunk.toString('latin1').split(RECORD_START)) {
      if (record.startsWith('{')) earlier.push(short(hash.copy()));
      hash.update(record.replace(LAYOUT, ''), 'latin1');
    }
  }
  return { earlier: earlier.join(''), whole: isWhole ? short(hash) : null };
}
