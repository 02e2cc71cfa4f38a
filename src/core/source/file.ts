import { LRUCache } from 'lru-cache';
import { type Bytes, readRange, ReadWindow, type Span } from './bytes';
import { LIMITS } from './limits';
import { decode, type Decoder } from './decoders';
import { JsonPath, type Key } from './json';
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
/** Parsing so little again costs no more than caching it, and such records are mostly read in the file's order. */
export const SMALL_RECORD_BYTES = 16 * 1024;
const SMALL_RECORDS_WINDOW = 6 * SMALL_RECORD_BYTES;
/** Parallel calls and their results take turns, and a span follows its children, so reading often steps back a little. */
const LOOK_BEHIND_BYTES = 2 * SMALL_RECORD_BYTES;

/** A file of the trace, as UTF-8: reads values again from their references, and finds their exact ranges. */
export class SourceFile {
  readonly rootPath = new JsonPath();
  readonly positions: Positions;
  /** Set when a reader takes it as one record after another, rather than as one JSON value. */
  isLog = false;
  private readonly records = new LRUCache<string, Parsed>({ maxSize: CACHED_RECORD_BYTES });
  private readonly outlines = new LRUCache<string, Outline>({ max: CACHED_OUTLINES });
  private readonly window: ReadWindow;
  /** The small record that was last read, which is often asked for another of its values. */
  private latest: (Span & { value: unknown }) | null = null;
  /** The container in which a value was last found: the next one is often beside it. */
  private holder: (Span & { path: JsonPath | null; outline: Outline }) | null = null;

  constructor(
    readonly path: string,
    readonly bytes: Bytes,
    readonly compressed = false,
  ) {
    this.positions = new Positions(bytes);
    this.window = new ReadWindow(bytes, SMALL_RECORDS_WINDOW);
  }

  /** A reference to a stretch of bytes that need not be JSON. */
  refTo(start: number, end: number): Ref {
    return { file: this, start, end, path: this.rootPath, decode: null };
  }

  text({ start, end }: Span): string {
    return readRange(this.bytes, start, end).toString();
  }

  /** For reading one small record after another without a system call for each. */
  windowOn({ start, end }: Span): ReadWindow {
    const { window } = this;
    if (start < window.start || end > window.end)
      window.cover(Math.max(0, start - LOOK_BEHIND_BYTES), SMALL_RECORDS_WINDOW);
    return window;
  }

  /** The value as it is stored, before any decoding. */
  stored(ref: Ref): unknown {
    const { start, end } = ref;
    if (end - start > LIMITS.recordBytes) return undefined;
    if (end - start <= SMALL_RECORD_BYTES) {
      if (this.latest?.start !== start || this.latest.end !== end)
        this.latest = { start, end, value: parseRecord(this.windowOn(ref).text(start, end)).value };
      return ref.path.valueIn(this.latest.value);
    }
    const key = `${start}:${end}`;
    let record = this.records.get(key);
    if (!record) {
      record = parseRecord(this.text(ref));
      this.records.set(key, record, { size: Math.max(1, Math.min(end - start, MAX_RECORD_WEIGHT)) });
    }
    return ref.path.valueIn(record.value);
  }

  read(ref: Ref): unknown {
    return ref.decode ? decode(ref.decode, this.stored(ref)) : this.stored(ref);
  }

  /** The exact bytes of the value, or of its nearest parent that exists. */
  spanOf(ref: Ref): ValueSpan {
    const { start, end, path } = ref;
    const { holder } = this;
    const isBeside = holder?.start === start && holder.end === end && holder.path === path.parent;
    const neighbour = isBeside && childOf(holder.outline, path.key);
    if (neighbour) return neighbour;

    let span: ValueSpan = { start, end, keyStart: null };
    const keys = path.keys();
    for (const [level, key] of keys.entries()) {
      const outline = this.outlineOf(span, keys.slice(level, -1));
      const child = outline && childOf(outline, key);
      if (!child) break;
      if (level === keys.length - 1) this.holder = { start, end, path: path.parent, outline };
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

  /** Null for a value that is no object or array. `along` is the path to the values that will be asked for next. */
  outlineOf({ start, end }: Span, along?: readonly Key[]): Outline | null {
    const key = `${start}:${end}`;
    const known = this.outlines.get(key);
    if (known) return known;
    const scanner =
      end - start <= SMALL_RECORD_BYTES
        ? new Scanner(this.bytes, end, undefined, this.windowOn({ start, end }))
        : Scanner.within(this.bytes, start, end);
    if (!isOpener(scanner.byteAt(start))) return null;
    let outline = outlineAt(scanner, start, { along });
    // Damage inside one value must not shift those around it.
    if (outline.inner && (outline.fault || !outline.closed)) outline = outlineAt(scanner, start);
    this.outlines.set(key, outline);
    for (let { inner } = outline; inner; { inner } = inner) this.outlines.set(`${inner.start}:${inner.end}`, inner);
    return outline;
  }
}

function childOf(outline: Outline, key: Key): ValueSpan | null {
  return entryOf(outline, typeof key === 'number' ? (outline.isArray ? key : -1) : outline.keys.lastIndexOf(key));
}

export function entryOf(outline: Outline, index: number): ValueSpan | null {
  const start = outline.starts[index];
  const end = outline.ends[index];
  return start === undefined || end === undefined ? null : { start, end, keyStart: outline.keyStarts[index] ?? null };
}
