// The lines of a server-sent event stream.
import { LIMITS } from './limits';
import { parseRecord } from './parse';
import { END, type Scanner } from './scanner';

export const DATA_FIELD = 'data:';
/** The value of the record that `data: [DONE]` stands for. */
export const STREAM_DONE = '[DONE]';
/** Other fields, comments, and what `curl -v` says. */
export const IGNORED_IN_SSE = /^(?::|\* |<$|(?:< )?(?:[\w-]+:|HTTP\/))/;

function isWholeEvent(text: string): boolean {
  return text === STREAM_DONE || (text.startsWith('{"') && text.endsWith('}') && !parseRecord(text).fault);
}

/** The end of the last `data:` line of an event whose data begins at `start`, or END if more may yet be written. */
export function endOfEvent(scanner: Scanner, start: number, firstLineEnd: number): number {
  let lineEnd = firstLineEnd;
  while (lineEnd < scanner.limit) {
    const nextEnd = scanner.lineEnd(lineEnd + 1);
    if (nextEnd - start > LIMITS.recordBytes) break;
    const next = scanner.trimmed(lineEnd + 1, nextEnd);
    const opening = scanner.text(next.start, Math.min(next.end, next.start + DATA_FIELD.length));
    if (nextEnd === scanner.limit && DATA_FIELD.startsWith(opening)) return END;
    // Some captures have no blank lines, so the next `data:` line may be an event of its own.
    if (opening !== DATA_FIELD || isWholeEvent(scanner.text(next.start + DATA_FIELD.length, next.end).trim())) break;
    lineEnd = nextEnd;
  }
  return lineEnd;
}
