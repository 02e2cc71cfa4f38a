import { isUtf8 } from 'node:buffer';
import { readRange } from './bytes';
import { mayBeMisencoded } from './decode';
import type { SourceFile, Span } from './file';
import { LIMITS } from './limits';
import type { Ref } from './node';
import type { Parsed, SyntaxFault } from './parse';
import { largerThan } from './refusal';

export interface Damage {
  kind: 'syntax' | 'truncated' | 'oversized' | 'encoding' | 'joined' | 'deep';
  /** The token that shows it. */
  at: Ref;
  /** The bytes that could not be read, or only in part. */
  extent: Ref;
  message: string;
}

const TAIL_TOKEN_BYTES = 16;

/** With the other kinds, every record is still read. */
export function isLoss({ kind }: Damage): boolean {
  return kind === 'syntax' || kind === 'truncated' || kind === 'oversized';
}

export function syntaxDamage(file: SourceFile, { start, end }: Span, fault: SyntaxFault): Damage {
  const offset = Math.min(start + fault.offset, end - 1);
  const at = file.refTo(offset, Math.min(offset + fault.length, end));
  return { kind: 'syntax', at, extent: file.refTo(start, end), message: fault.message };
}

export function truncation(file: SourceFile, { start, end }: Span): Damage {
  const tailStart = Math.max(start, end - TAIL_TOKEN_BYTES);
  const tail = file.text({ start: tailStart, end });
  const tokenEnd = Math.max(tailStart + 1, end - (tail.length - tail.trimEnd().length));
  const token = /\S*$/.exec(tail.trimEnd())?.[0] ?? '';
  const at = file.refTo(Math.max(tailStart, tokenEnd - Math.max(1, Buffer.byteLength(token))), tokenEnd);
  return { kind: 'truncated', at, extent: file.refTo(start, end), message: 'the file ends inside a record' };
}

/** The content of a compressed file that was cut off, which may happen to end after a whole record. */
export function cutCompression(file: SourceFile, lastRecord: Damage | undefined): Damage {
  const { size } = file.bytes;
  const end = truncation(file, { start: Math.max(0, size - TAIL_TOKEN_BYTES), end: size });
  const { at, extent } = lastRecord ?? { at: end.at, extent: file.refTo(size - 1, size) };
  return { kind: 'truncated', at, extent, message: 'the compressed file is cut off' };
}

/** Null for a record within the size limit. */
export function oversize(file: SourceFile, { start, end }: Span): Damage | null {
  if (end - start <= LIMITS.recordBytes) return null;
  const message = `this record is ${largerThan(LIMITS.recordBytes)}`;
  return { kind: 'oversized', at: file.refTo(start, start + 1), extent: file.refTo(start, end), message };
}

/** What is wrong with a record that parsed. */
export function blemish(file: SourceFile, { start, end }: Span, text: string, { tooDeepAt }: Parsed): Damage | null {
  if (tooDeepAt === undefined) {
    return mayBeMisencoded(text) ? encodingDamage(file, start, readRange(file.bytes, start, end)) : null;
  }
  const offset = Math.min(start + tooDeepAt, end - 1);
  const at = file.refTo(offset, offset + 1);
  return { kind: 'deep', at, extent: at, message: `this value is nested past the limit of ${LIMITS.depth} levels` };
}

/** The first byte of `bytes`, which start at `start`, that is not UTF-8. */
export function encodingDamage(file: SourceFile, start: number, bytes: Buffer): Damage | null {
  if (isUtf8(bytes)) return null;
  const recoded = Buffer.from(bytes.toString());
  let index = 0;
  while (index < bytes.length - 1 && bytes[index] === recoded[index]) index++;
  // U+FFFD itself starts with 0xEF 0xBF, so the first bytes of a broken sequence may have matched it.
  while (index > 0 && ((recoded[index] ?? 0) & 0xc0) === 0x80) index--;
  const at = file.refTo(start + index, start + index + 1);
  const byte = (bytes[index] ?? 0).toString(16).toUpperCase();
  return { kind: 'encoding', at, extent: at, message: `byte 0x${byte} is not UTF-8, and is shown as U+FFFD` };
}
