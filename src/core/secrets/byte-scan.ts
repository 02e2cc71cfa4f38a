// One pass over the raw bytes for the two rules that judge every string, so that no record is parsed twice.
import type { TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import { ReadWindow } from '../source/bytes';
import type { SourceFile } from '../source/file';
import type { Ref } from '../source/node';
import { holdsKeyPrefix, identityOf, type Key, prefixesIn, sureKeyAt } from './keys';
import { Needles } from './needles';
import { MAX_PREFIX_LENGTH, SECRET_ANCHORS } from './shapes';

export interface SeenSecret {
  ref: Ref;
  /** Known for one that was found in a merged text. */
  event?: TraceEvent;
  kind: string;
  prefix: string;
  /** Its letters and digits, which are the same however it is escaped. */
  identity: string;
}

/** An escaped surrogate whose other half is not next to it. */
export interface SeenHalf {
  ref: Ref;
  escape: string;
  isFirstHalf: boolean;
  /** At the end of its string where the other half would be: that may be in another fragment. */
  isAtSeam: boolean;
  /** The text around it, to know another copy of the same string. */
  context: string;
}

export const SLICE_BYTES = 2 ** 20;
/** What is read around a slice: enough to tell any two keys apart. */
const MARGIN_BYTES = 2048;
/** A colour code in JSON. */
const COLOUR = /\\u001b\[[\d;]*[mK]/gi;
const CONTEXT_BYTES = 24;
const ESCAPE_BYTES = 6;
const BACKSLASH = 0x5c;
const QUOTE = 0x22;
const FIRST_HALF = /^\\ud[89ab][0-9a-f]{2}$/i;
const SECOND_HALF = /^\\ud[c-f][0-9a-f]{2}$/i;
const NEEDLES = new Needles([...SECRET_ANCHORS, '\\ud', '\\uD']);

/** The key whose prefix covers `anchor`. */
function keyAround(text: string, anchor: number): Key | null {
  const [prefix] = prefixesIn(text.slice(0, anchor + MAX_PREFIX_LENGTH), anchor);
  return prefix && prefix.start <= anchor ? sureKeyAt(text, prefix.start) : null;
}

function isEscaped(bytes: Buffer, index: number): boolean {
  let start = index;
  while (bytes[start - 1] === BACKSLASH) start--;
  // A run that began before these bytes can't be counted. Taking it as escaped avoids a false alarm.
  return start === 0 || (index - start) % 2 === 1;
}

function escapeAt(bytes: Buffer, index: number): string {
  return index < 0 || isEscaped(bytes, index) ? '' : bytes.toString('latin1', index, index + ESCAPE_BYTES);
}

/** For each slice of a file, 1 once another thread has found nothing in it. */
export const quietSlices = new WeakMap<SourceFile, Uint8Array>();

export class FileScan {
  readonly secrets: SeenSecret[] = [];
  readonly halves: SeenHalf[] = [];
  private scanned = 0;
  /** Up to here the records were whole. What follows is looked at again when the file has grown. */
  private settled = 0;

  constructor(private readonly file: SourceFile) {}

  *catchUp(tailStart: number | undefined): Iterable<void> {
    const { size } = this.file.bytes;
    if (this.scanned === size) return;
    for (const list of [this.secrets, this.halves]) while ((list.at(-1)?.ref.start ?? -1) >= this.settled) list.pop();
    const window = new ReadWindow(this.file.bytes);
    const marks = this.settled === 0 ? quietSlices.get(this.file) : undefined;
    for (let from = this.settled; from < size; from += SLICE_BYTES) {
      if (!marks?.[from / SLICE_BYTES]) this.scanSlice(window, from);
      yield;
    }
    this.scanned = size;
    this.settled = tailStart ?? size;
    // A handle for each of hundreds of linked files would run into the system's limit.
    this.file.bytes.release();
  }

  /** Whether the slice holds nothing. Never the end of the file, where what is appended could complete something. */
  isQuiet(window: ReadWindow, from: number): boolean {
    if (from + SLICE_BYTES + MARGIN_BYTES > this.file.bytes.size) return false;
    this.secrets.length = this.halves.length = 0;
    this.scanSlice(window, from);
    return this.secrets.length + this.halves.length === 0;
  }

  private scanSlice(window: ReadWindow, from: number): void {
    const base = Math.max(0, from - MARGIN_BYTES);
    const bytes = window.slice(base, Math.min(this.file.bytes.size, from + SLICE_BYTES + MARGIN_BYTES));
    for (const index of NEEDLES.find(bytes)) {
      if (base + index < from || base + index >= from + SLICE_BYTES) continue;
      if (bytes[index] === BACKSLASH) this.seeEscape(bytes, index, base);
      else this.seeAnchor(bytes, index, base);
    }
  }

  private seeAnchor(bytes: Buffer, anchor: number, base: number): void {
    const from = Math.max(0, anchor - 2 * MAX_PREFIX_LENGTH);
    const at = anchor - from;
    const opening = bytes.toString('latin1', from, anchor + MAX_PREFIX_LENGTH);
    if (!opening.includes('\u001b', at) && !holdsKeyPrefix(opening)) return;
    const stored = bytes.toString('latin1', from, anchor + MARGIN_BYTES);
    // grep colours what it matched, which may be a part of the key.
    for (const text of [stored, stored.slice(0, at) + stored.slice(at).replace(COLOUR, '')]) {
      const key = keyAround(text, at);
      if (!key) continue;
      const { kind, prefix, start, end } = key;
      const ref = this.file.refTo(base + from + start, base + from + end);
      if (ref.start >= (this.secrets.at(-1)?.ref.end ?? 0))
        this.secrets.push({ ref, kind, prefix, identity: identityOf(text, key) });
      return;
    }
  }

  private seeEscape(bytes: Buffer, index: number, base: number): void {
    const escape = escapeAt(bytes, index);
    const end = index + ESCAPE_BYTES;
    const isFirstHalf = FIRST_HALF.test(escape);
    const isAlone = isFirstHalf
      ? !SECOND_HALF.test(escapeAt(bytes, end))
      : SECOND_HALF.test(escape) && !FIRST_HALF.test(escapeAt(bytes, index - ESCAPE_BYTES));
    if (!isAlone) return;
    const before = bytes.toString('latin1', Math.max(0, index - CONTEXT_BYTES), index);
    const after = bytes.toString('latin1', end, end + CONTEXT_BYTES);
    this.halves.push({
      ref: this.file.refTo(base + index, base + end),
      escape,
      isFirstHalf,
      isAtSeam: isFirstHalf ? bytes[end] === QUOTE : bytes[index - 1] === QUOTE && !isEscaped(bytes, index - 1),
      context: before.slice(before.lastIndexOf('"') + 1) + escape + (after.split('"', 1)[0] ?? ''),
    });
  }
}

/** The runs of one file share its scan. Other files stay out, as a lasting weak map delays their collection. */
const sharedScans = new WeakMap<SourceFile, FileScan>();

export class ByteScan {
  private readonly scans: WeakMap<SourceFile, FileScan>;

  constructor(private readonly trace: Trace) {
    this.scans = trace.traceId === null ? new WeakMap() : sharedScans;
  }

  /** Yields wherever it may pause. */
  *catchUp(): Iterable<void> {
    for (const file of this.trace.files) {
      const scan = this.scans.get(file) ?? new FileScan(file);
      this.scans.set(file, scan);
      yield* scan.catchUp(this.trace.tails.get(file)?.extent.start);
    }
  }

  /** What each file holds. */
  results(): { secrets: readonly SeenSecret[]; halves: readonly SeenHalf[] }[] {
    Array.from(this.catchUp());
    return this.trace.files.flatMap((file) => this.scans.get(file) ?? []);
  }
}
