import type { Bytes } from './bytes';
import { type Outline, outlineDocument } from './outline';
import { Byte, LINE_REACH_BYTES, Scanner } from './scanner';

/** How a file holds its records. `start` is past any banner, fence or HTTP header. */
export type Layout = { start: number; isFenced: boolean } & (
  { kind: 'lines'; isSse: boolean; isIndented: boolean } | { kind: 'single'; outline: Outline }
);

interface Data {
  kind: 'json' | 'sse' | 'torn';
  start: number;
  isFenced: boolean;
}

export const FENCE = /^(?:```|~~~)/;
const SSE_FIELD = /^(?:data|event):/;
const JSON_START = /^(?:\{\s*(?:["}/]|$)|\[\s*(?:[{\]/]|\[\s*[[{]|$))/;
/** A tuple that names its payload first, as `["values", {…}]` or `[["graph"], "values", {…}]`. */
const TUPLE_START = /^(?:\[\s*){1,2}(?:(?:"[^"]*"|\[[^[\]{]*\])\s*,\s*){1,2}(?:\[\s*)?\{/;
const RECORD_START = /^\{ ?"/;
const TORN_RECORD = /^[^{](?=.*\}$).*"\s*:/;
const BANNER_THEN_OBJECT = /^[^{}"=(]+\{$/;
/** Lines that say nothing about what the file is: fences, comments, and HTTP headers. */
const WRAPPING = /^(?:$|```|~~~|\/\/|\/?\*|:|[<>] |HTTP\/|[A-Za-z][\w-]*: )/;
/** More prose than this makes the file a text that quotes some JSON. */
const MAX_BANNER_LINES = 3;
const MAX_WRAPPING_LINES = 200;
const LINE_SAMPLE_BYTES = 4096;

function findData(scanner: Scanner): Data | null {
  let banners = 0;
  let isFenced = false;
  let start = 0;
  for (let lines = 0; start < scanner.limit && lines < MAX_WRAPPING_LINES && banners <= MAX_BANNER_LINES; lines++) {
    const raw = scanner.text(start, scanner.window.lineEnd(start, start + LINE_SAMPLE_BYTES));
    const line = raw.trim();
    if (line.startsWith('/*')) {
      start = Math.max(start + 1, scanner.skipSpace(start));
      continue;
    }
    if (SSE_FIELD.test(line)) return { start, isFenced, kind: 'sse' };
    const isEmptyListAboveData = line === '[]' && scanner.skipSpace(start + raw.length) < scanner.limit;
    if ((JSON_START.test(line) || TUPLE_START.test(line)) && !isEmptyListAboveData)
      return { start: scanner.skipSpace(start), isFenced, kind: 'json' };
    const isOpening = lines === 0 && !line.startsWith('//');
    if (isOpening && TORN_RECORD.test(line)) return { start, isFenced, kind: 'torn' };
    if (isOpening && BANNER_THEN_OBJECT.test(line)) {
      const brace = scanner.window.slice(start, start + LINE_SAMPLE_BYTES).indexOf(Byte.openObject);
      return { start: start + brace, isFenced, kind: 'json' };
    }
    if (FENCE.test(line)) isFenced = !isFenced;
    if (!WRAPPING.test(line)) banners++;
    // A run of blank lines is passed in one step, however long.
    start = line === '' ? scanner.skipSpace(start + Math.max(1, Buffer.byteLength(raw))) : scanner.lineEnd(start) + 1;
  }
  return null;
}

/** Judged by the second line, so that a torn first record doesn't make a log look like one broken document. */
function hasRecordOnSecondLine(scanner: Scanner, start: number): boolean {
  const firstEnd = scanner.lineEnd(start);
  const second = scanner.skipSpace(firstEnd);
  if (scanner.byteAt(start) !== Byte.openObject || scanner.byteAt(second) !== Byte.openObject) return false;
  const ending = (end: number): string => scanner.text(Math.max(start, end - 8), end).trimEnd();
  if (ending(firstEnd).endsWith('[')) return false;
  return ending(firstEnd).endsWith('}') || ending(scanner.lineEnd(second)).endsWith('}');
}

/** A whole object on the first line and another further down make a log, whatever was printed between them. */
function hasRecordPastStrayLines(scanner: Scanner, { start, end, isArray, closed }: Outline): boolean {
  if (isArray || !closed || end > scanner.lineEnd(start)) return false;
  for (let line = start, lines = 0; line < scanner.limit && lines < MAX_WRAPPING_LINES; lines++) {
    line = scanner.skipSpace(scanner.lineEnd(line));
    if (RECORD_START.test(scanner.text(line, line + 3))) return true;
  }
  return false;
}

/** Null if the first `limit` bytes hold neither JSON nor an event stream. */
export function findLayout(bytes: Bytes, limit: number, chunkBytes?: number): Layout | null {
  const scanner = new Scanner(bytes, Math.min(limit, bytes.size), chunkBytes);
  const data = findData(scanner);
  if (!data) return null;
  const { start, kind, isFenced } = data;
  const lineScanner = limit < bytes.size ? new Scanner(bytes, Math.min(LINE_REACH_BYTES, bytes.size)) : scanner;
  if (kind !== 'json' || hasRecordOnSecondLine(lineScanner, start)) {
    return { kind: 'lines', start, isFenced, isSse: kind === 'sse', isIndented: false };
  }

  const outline = outlineDocument(scanner, start);
  let next = scanner.skipSpace(outline.end);
  if (scanner.byteAt(next) === Byte.comma) next = scanner.skipSpace(next + 1);
  const isListALine =
    outline.isArray && outline.end <= scanner.lineEnd(start) && scanner.byteAt(next) === Byte.openArray;
  const isObjectNext = !outline.isArray && scanner.byteAt(next) === Byte.openObject;
  if (!isListALine && !isObjectNext && (isFenced || !hasRecordPastStrayLines(scanner, outline)))
    return { kind: 'single', start, isFenced, outline };
  return { kind: 'lines', start, isFenced, isSse: false, isIndented: scanner.lineEnd(start) < outline.end };
}
