import { readRange } from './bytes';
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
const REPLACEMENT = '\ufffd';

/** Whether a record was lost, in whole or in part. The other kinds leave it readable. */
export function isLoss({ kind }: Damage): boolean {
  return kind === 'syntax' || kind === 'truncated' || kind === 'oversized';
}

export function syntaxDamage(file: SourceFile, { start, end }: Span, fault: SyntaxFault): Damage {
  const offset = Math.min(start + fault.offset, end - 1);
  const at = file.refTo(offset, Math.min(offset + fault.length, end));
  return {
    kind: fault.isTooLarge ? 'oversized' : 'syntax',
    at,
    extent: file.refTo(start, end),
    message: fault.message,
  };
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
export function damageInParsed(
  file: SourceFile,
  { start, end }: Span,
  text: string,
  { tooDeepAt }: Parsed,
): Damage | null {
  if (tooDeepAt === undefined) return encodingDamage(file, { start, end }, text);
  const offset = Math.min(start + tooDeepAt, end - 1);
  const at = file.refTo(offset, offset + 1);
  return { kind: 'deep', at, extent: at, message: `this value is nested past the limit of ${LIMITS.depth} levels` };
}

/** At the first U+FFFD of a span's text that the file doesn't hold as such: tools often print that character. */
export function encodingDamage(file: SourceFile, { start, end }: Span, text: string): Damage | null {
  if (!text.includes(REPLACEMENT)) return null;
  const bytes = readRange(file.bytes, start, end);
  for (let from = 0, offset = 0, index; (index = text.indexOf(REPLACEMENT, from)) >= 0; from = index + 1, offset += 3) {
    offset += Buffer.byteLength(text.slice(from, index));
    const stored = bytes.toString('hex', offset, offset + 3).toUpperCase();
    if (stored === 'EFBFBD') continue;
    const at = file.refTo(start + offset, start + offset + 1);
    return {
      kind: 'encoding',
      at,
      extent: at,
      message: `byte 0x${stored.slice(0, 2)} is not UTF-8, and is shown as U+FFFD`,
    };
  }
  return null;
}
