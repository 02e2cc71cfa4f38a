import { isUtf8 } from 'node:buffer';
import type { SourceFile, Span } from './file';
import type { Ref } from './node';
import type { SyntaxFault } from './parse';

export interface Damage {
  /** With `encoding` and `joined` the records are still read whole; with the others something may be lost. */
  kind: 'syntax' | 'truncated' | 'encoding' | 'joined';
  /** The token that shows it. */
  at: Ref;
  /** The bytes that could not be read, or only in part. */
  extent: Ref;
  message: string;
}

const TAIL_TOKEN_BYTES = 16;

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

/** The first byte of `bytes`, which start at `start`, that is not UTF-8. */
export function encodingDamage(file: SourceFile, start: number, bytes: Buffer): Damage | null {
  if (isUtf8(bytes)) return null;
  const recoded = Buffer.from(bytes.toString());
  let index = 0;
  while (index < bytes.length - 1 && bytes[index] === recoded[index]) index++;
  const at = file.refTo(start + index, start + index + 1);
  const byte = (bytes[index] ?? 0).toString(16).toUpperCase();
  return { kind: 'encoding', at, extent: at, message: `byte 0x${byte} is not UTF-8, and is shown as U+FFFD` };
}
