import { LRUCache } from 'lru-cache';
import { type Bytes, readRange, type Span } from './bytes';
import { LIMITS } from './limits';
import { decode, type Decoder } from './decoders';
import { JsonPath, type Key, valueAt } from './json';
import { type Outline, outlineAt } from './outline';
import { type Parsed, parseRecord } from './parse';
import { Positions } from './positions';
import { isOpener, Scanner } from './scanner';

/** Where a value is stored: a record's byte range and a path inside it. This is what the index keeps. */
export interface Ref {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly path: JsonPath;
  readonly decode: Decoder | null;
}

export type { Span };

export interface ValueSpan extends Span {
  /** Where the member's name starts, if the value has one. */
  keyStart: number | null;
}

const CACHED_RECORD_BYTES = 8 * 2 ** 20;
/** No record weighs more than this, so that a few always stay cached, however large. */
const MAX_RECORD_WEIGHT = CACHED_RECORD_BYTES / 4;
const CACHED_OUTLINES = 64;

/** A file of the trace, as UTF-8: reads values again from their references, and finds their exact ranges. */
export class SourceFile {
  readonly rootPath = new JsonPath();
  readonly positions: Positions;
  private readonly records = new LRUCache<string, Parsed>({ maxSize: CACHED_RECORD_BYTES });
  private readonly outlines = new LRUCache<string, Outline>({ max: CACHED_OUTLINES });

  constructor(
    readonly path: string,
    readonly bytes: Bytes,
    readonly compressed = false,
  ) {
    this.positions = new Positions(bytes);
  }

  /** A reference to a stretch of bytes that need not be JSON. */
  refTo(start: number, end: number): Ref {
    return { file: this, start, end, path: this.rootPath, decode: null };
  }

  text({ start, end }: Span): string {
    return readRange(this.bytes, start, end).toString();
  }

  /** The value as it is stored, before any decoding. */
  stored(ref: Ref): unknown {
    const { start, end } = ref;
    if (end - start > LIMITS.recordBytes) return undefined;
    const key = `${start}:${end}`;
    let record = this.records.get(key);
    if (!record) {
      record = parseRecord(this.text(ref));
      this.records.set(key, record, { size: Math.max(1, Math.min(end - start, MAX_RECORD_WEIGHT)) });
    }
    return valueAt(record.value, ...ref.path.keys());
  }

  read(ref: Ref): unknown {
    return ref.decode ? decode(ref.decode, this.stored(ref)) : this.stored(ref);
  }

  /** The exact bytes of the value, or of its nearest parent that exists. */
  spanOf(ref: Ref): ValueSpan {
    let span: ValueSpan = { start: ref.start, end: ref.end, keyStart: null };
    for (const key of ref.path.keys()) {
      const outline = this.outlineOf(span);
      const index = typeof key === 'number' ? (outline?.isArray ? key : -1) : (outline?.keys.lastIndexOf(key) ?? -1);
      const child = outline && entryOf(outline, index);
      if (!child) break;
      span = child;
    }
    return span;
  }

  /** The path to the innermost value at `offset`, down to `maxDepth`. A member's name counts as its value. */
  pathAt(record: Span, offset: number, maxDepth: number): Key[] {
    const keys: Key[] = [];
    for (let outline = this.outlineOf(record); outline && keys.length < maxDepth;) {
      const index = outline.ends.findIndex((end) => offset < end);
      const entry = entryOf(outline, index);
      if (!entry || offset < (entry.keyStart ?? entry.start)) break;
      keys.push(outline.keys[index] ?? index);
      outline = this.outlineOf(entry);
    }
    return keys;
  }

  /** Null for a value that is no object or array. */
  outlineOf({ start, end }: Span): Outline | null {
    const key = `${start}:${end}`;
    let outline = this.outlines.get(key);
    if (!outline) {
      const scanner = Scanner.within(this.bytes, start, end);
      if (!isOpener(scanner.byteAt(start))) return null;
      this.outlines.set(key, (outline = outlineAt(scanner, start)));
    }
    return outline;
  }
}

export function entryOf(outline: Outline, index: number): ValueSpan | null {
  const start = outline.starts[index];
  const end = outline.ends[index];
  return start === undefined || end === undefined ? null : { start, end, keyStart: outline.keyStarts[index] ?? null };
}
