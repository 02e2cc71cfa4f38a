import { type Bytes, readRange } from './bytes';
import { decodeUtf8 } from './decode';
import { LIMITS } from './limits';
import { decode, type Decoder } from './decoders';
import { JsonPath, type Key, valueAt } from './json';
import { type Outline, outlineAt } from './outline';
import { parseRecord } from './parse';
import { Positions } from './positions';
import { Recent } from './recent';
import { isOpener, Scanner } from './scanner';

/** Where a value is stored: a record's byte range and a path inside it. This is what the index keeps. */
export interface Ref {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly path: JsonPath;
  readonly decode: Decoder | null;
}

export interface Span {
  start: number;
  end: number;
}

export interface ValueSpan extends Span {
  /** Where the member's name starts, if the value has one. */
  keyStart: number | null;
}

const CACHED_RECORD_BYTES = 8 * 2 ** 20;
const CACHED_OUTLINES = 64;

/** A file of the trace, as UTF-8: reads values again from their references, and finds their exact ranges. */
export class SourceFile {
  readonly rootPath = new JsonPath();
  readonly positions: Positions;
  private readonly records = new Recent<string, unknown>(CACHED_RECORD_BYTES);
  private readonly outlines = new Recent<string, Outline | null>(CACHED_OUTLINES);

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
    const bytes = readRange(this.bytes, start, end);
    return decodeUtf8(bytes, 0, bytes.length);
  }

  /** The value as it is stored, before any decoding. */
  stored(ref: Ref): unknown {
    const { start, end } = ref;
    if (end - start > LIMITS.recordBytes) return undefined;
    const record = this.records.get(`${start}:${end}`, end - start, () => parseRecord(this.text(ref)).value);
    return valueAt(record, ...ref.path.keys());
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
    return this.outlines.get(`${start}:${end}`, 1, () => {
      const scanner = Scanner.within(this.bytes, start, end);
      return isOpener(scanner.byteAt(start)) ? outlineAt(scanner, start) : null;
    });
  }
}

export function entryOf(outline: Outline, index: number): ValueSpan | null {
  const start = outline.starts[index];
  const end = outline.ends[index];
  return start === undefined || end === undefined ? null : { start, end, keyStart: outline.keyStarts[index] ?? null };
}
