import { ReadWindow } from './bytes';
import { entryOf, type SourceFile, type Span } from './file';
import type { Layout } from './layout';
import { LineFramer } from './lines';
import { isObject } from './node';
import { type Outline, outlineAt } from './outline';
import { parseRecord } from './parse';
import { isOpener, LINE_REACH_BYTES, Scanner } from './scanner';

/** What a format is recognised by. Large values are sketches: arrays cut short, long strings emptied. */
export interface Head {
  layout: 'document' | 'array' | 'lines' | 'sse';
  /** The first lines, events or array elements. A document is its own one record. */
  records: readonly unknown[];
  /** The members of a document, or of the first record. */
  root: Readonly<Record<string, unknown>>;
  /** Every element of a member of `root` (or, with no key, every record in reach), for when the first few are not enough. */
  elements(key?: string, narrowing?: Narrowing): Iterable<unknown>;
}

interface Narrowing {
  /** The list is this member of the member. */
  innerKey?: string;
  /** After the first few, elements whose text lacks this may be left out, which is far quicker than parsing them. */
  mark?: RegExp;
}

const HEAD_BYTES = 64 * 1024;
/** Logs open with bookkeeping, which can be bulky. */
const MIN_RECORDS = 32;
/** The fewest records to read where they are very long. */
const MIN_LONG_RECORDS = 4;
const MAX_SKETCH_DEPTH = 6;

function sketch(file: SourceFile, { start, end }: Span, depth: number): unknown {
  // With sorted keys, the members that identify a format may follow long ones, so all but a vast value is scanned whole.
  const scanner = Scanner.within(file.bytes, start, end - start > LINE_REACH_BYTES ? start + 4 * HEAD_BYTES : end);
  if (!isOpener(scanner.byteAt(start))) return '';
  return depth < MAX_SKETCH_DEPTH ? sketchOutline(file, outlineAt(scanner, start), depth + 1) : null;
}

function* sketchEach(file: SourceFile, outline: Outline, depth: number, mark?: RegExp): Iterable<unknown> {
  const window = new ReadWindow(file.bytes, HEAD_BYTES);
  let stretch = { end: 0, isMarked: true };
  for (let index = 0, span; (span = entryOf(outline, index)); index++) {
    if (mark && index > MIN_RECORDS && span.end > stretch.end) {
      const end = span.start + HEAD_BYTES;
      stretch = { end, isMarked: span.end > end || mark.test(window.text(span.start, end)) };
    }
    if (!stretch.isMarked) continue;
    const array = outline.arrays.get(index);
    if (array) yield sketchOutline(file, array, depth);
    else if (span.end - span.start > HEAD_BYTES) yield sketch(file, span, depth);
    else yield parseRecord(window.text(span.start, span.end)).value;
  }
}

function sketchOutline(file: SourceFile, outline: Outline, depth: number): unknown {
  const values: unknown[] = [];
  for (const value of sketchEach(file, outline, depth)) {
    values.push(value);
    const read = (outline.ends[values.length - 1] ?? 0) - outline.start;
    if (
      outline.isArray &&
      read > HEAD_BYTES &&
      values.length >= (read > 8 * HEAD_BYTES ? MIN_LONG_RECORDS : MIN_RECORDS)
    )
      break;
  }
  return outline.isArray ? values : Object.fromEntries(outline.keys.map((key, index) => [key, values[index]]));
}

function firstLines(
  file: SourceFile,
  layout: Layout & { kind: 'lines' },
  limit: number,
  wanted = MIN_RECORDS,
): unknown[] {
  const records: unknown[] = [];
  const framer = new LineFramer(
    file,
    layout.start,
    { record: (node) => records.push(node.value), damage: () => undefined },
    { ...layout, limit: Math.max(limit, LINE_REACH_BYTES), chunkBytes: HEAD_BYTES },
  );
  const reach = Math.min(limit, LINE_REACH_BYTES);
  for (let reads = 0; reads < reach / HEAD_BYTES && records.length < wanted; reads++) {
    if (framer.read(HEAD_BYTES) || (framer.offset > reach && records.length >= MIN_LONG_RECORDS)) break;
  }
  const { extent } = framer.tail ?? {};
  if (extent) records.push(extent.end - extent.start > HEAD_BYTES ? sketch(file, extent, 0) : file.stored(extent));
  return records;
}

function headOfRecords(layout: Head['layout'], records: unknown[], all: (mark?: RegExp) => Iterable<unknown>): Head {
  const root = isObject(records[0]) ? records[0] : {};
  const member = (key: string): unknown[] => (Array.isArray(root[key]) ? root[key] : []);
  return { layout, records, root, elements: (key, { mark } = {}) => (key === undefined ? all(mark) : member(key)) };
}

export function readHead(file: SourceFile, layout: Layout, limit: number): Head {
  if (layout.kind === 'lines') {
    const records = firstLines(file, layout, limit);
    return headOfRecords(layout.isSse ? 'sse' : 'lines', records, () => records);
  }
  const { outline } = layout;
  const value = sketchOutline(file, outline, 0);
  if (Array.isArray(value)) return headOfRecords('array', value, (mark) => sketchEach(file, outline, 0, mark));
  return {
    ...headOfRecords('document', [value], () => [value]),
    elements(key, { innerKey, mark } = {}) {
      if (key === undefined) return [value];
      const span = innerKey === undefined ? null : entryOf(outline, outline.keys.lastIndexOf(key));
      const holder = span
        ? outlineAt(Scanner.within(file.bytes, span.start, span.end), span.start, { withArrays: true })
        : outline;
      const array = holder.arrays.get(holder.keys.lastIndexOf(innerKey ?? key));
      return array ? sketchEach(file, array, 0, mark) : [];
    },
  };
}

const SAMPLE_RECORDS = 1000;

function firstOf(values: Iterable<unknown>, bytes: number): unknown[] {
  const first: unknown[] = [];
  let size = 0;
  for (const value of values)
    if (first.push(value) >= SAMPLE_RECORDS || (size += JSON.stringify(value ?? null).length) > bytes) break;
  return first;
}

/** More than a head: the records in about the first `bytes`, or a document with that much of each of its lists. */
export function sampleOf(file: SourceFile, layout: Layout, head: Head, bytes: number): unknown[] {
  if (layout.kind === 'lines') return firstLines(file, layout, bytes, SAMPLE_RECORDS).slice(0, SAMPLE_RECORDS);
  if (head.layout === 'array') return firstOf(head.elements(), bytes);
  const members = Object.entries(head.root).map(([key, value]) => [
    key,
    Array.isArray(value) ? firstOf(head.elements(key), bytes) : value,
  ]);
  return [Object.fromEntries(members)];
}
