// Gives calls new ids, wherever a file names them.
import { createHash } from 'node:crypto';
import { NEW_CALL_ID_LENGTH } from '../../model/remedy';
import { ReadWindow, type Span } from '../../source/bytes';
import type { SourceFile } from '../../source/file';
import type { Entries } from './entries';
import type { Spot } from './spot';

const SLICE_BYTES = 64 * 1024;

/** One that every provider but Mistral accepts. It is the same for the same seed, so a reviewed repair is the one written. */
export function callIdFrom(seed: string): string {
  return `call_${createHash('sha256').update(seed).digest('hex')}`.slice(0, NEW_CALL_ID_LENGTH);
}

function isArgument({ key, holder }: Spot): boolean {
  return holder?.at('name') !== undefined && /^(?:input|args|arguments)$/.test(String(key));
}

/** Only the values of members that are named as ids, so that no text or argument changes by chance. */
export function* mentionsOf(callId: string, file: SourceFile, entries: Entries, { start, end }: Span): Iterable<Spot> {
  const token = Buffer.from(JSON.stringify(callId));
  const window = new ReadWindow(file.bytes);
  for (let from = start; from < end; from += SLICE_BYTES) {
    const slice = window.slice(from, Math.min(end, from + SLICE_BYTES + token.length - 1));
    for (let index = -1; (index = slice.indexOf(token, index + 1)) >= 0;) {
      const spot = entries.spotAt(from + index);
      if (spot?.start === from + index && /id$/i.test(String(spot.key)) && !spot.lineage.some(isArgument)) yield spot;
    }
  }
}
