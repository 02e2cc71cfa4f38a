import type { TraceEvent } from '../model/events';
import { entryOf, type SourceFile, type Span } from '../source/file';
import type { Ref } from '../source/node';

/** Lines and columns start at 1 and count UTF-16 units; the end is exclusive. */
export interface Location {
  path: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A longer range would underline more than it points at. */
const MAX_TOKEN_BYTES = 120;

function locationOfSpan(file: SourceFile, span: Span): Location {
  const start = file.positions.at(span.start);
  const end = file.positions.at(span.end);
  return { path: file.path, ...start, endLine: end.line, endColumn: end.column };
}

/** The whole value. */
export function locationOf(ref: Ref): Location {
  return locationOfSpan(ref.file, ref.file.spanOf(ref));
}

/** For a finding: the value if it is short; else its name, its first member, or its opening. */
export function tokenOf(ref: Ref): Location {
  const { file } = ref;
  const span = file.spanOf(ref);
  const opening = (start: number, end: number): string =>
    file.text({ start, end: Math.min(end, start + MAX_TOKEN_BYTES) });
  const fits = ({ start, end }: Span): boolean => end - start <= MAX_TOKEN_BYTES && !/[\r\n]/.test(opening(start, end));
  if (fits(span)) return locationOfSpan(file, span);

  const outline = span.keyStart === null ? file.outlineOf(span) : null;
  const first = outline && entryOf(outline, Math.max(0, outline.keys.indexOf('type')));
  const member = first && { start: first.keyStart ?? first.start, end: first.end };
  if (member && fits(member)) return locationOfSpan(file, member);

  const start = span.keyStart ?? first?.keyStart ?? span.start;
  const token = /^"(?:[^"\\\r\n]|\\.)*"|^[^\r\n\ufffd]{1,40}/.exec(opening(start, span.end))?.[0] ?? ' ';
  return locationOfSpan(file, { start, end: start + Buffer.byteLength(token) });
}

/** Where an event starts in its file. */
export function positionOf({ ref }: Pick<TraceEvent, 'ref'>): { line: number; column: number } {
  return ref.file.positions.at(ref.file.spanOf(ref).start);
}
