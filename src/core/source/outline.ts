import type { Key } from './json';
import { parseNatively } from './parse';
import { Byte, END, isCloser, isOpener, isSpace, type Scanner } from './scanner';

/** Where the members of one object, or the elements of one array, lie. */
export interface Outline {
  isArray: boolean;
  start: number;
  end: number;
  /** False if the bytes ran out first; `cut` then says that the last value is incomplete too. */
  closed: boolean;
  cut: boolean;
  keys: string[];
  keyStarts: number[];
  starts: number[];
  ends: number[];
  /** The outlines of the members that are arrays, by position, if asked for. */
  arrays: Map<number, Outline>;
  /** The outline of the next value on the way that was asked for. */
  inner: Outline | null;
  /** The first place where something other than a value, a comma or the end stands. */
  fault: { offset: number; message: string } | null;
}

interface Options {
  withArrays?: boolean;
  /** Outlines the values on this path in the same pass, which spares a scan for each level. */
  along?: readonly Key[];
  /** Trust indentation over brackets: the way through a pretty-printed file that lost some. */
  byIndent?: boolean;
}

const MAX_INDENT = 256;

function indentAt(scanner: Scanner, lineStart: number): number {
  let width = 0;
  for (let byte; (byte = scanner.byteAt(lineStart + width)) === Byte.space || byte === Byte.tab;) width++;
  return width;
}

/** The indentation before `position`, or null if it is not the first thing on its line. */
export function indentBefore(scanner: Scanner, position: number): number | null {
  const before = scanner.window.slice(Math.max(0, position - MAX_INDENT), position).toString('latin1');
  return /(?:^|[\r\n])([ \t]*)$/.exec(before)?.[1]?.length ?? null;
}

/** The end of a value whose first line has `indent`: it lasts while the lines are indented further. */
export function skipByIndent(scanner: Scanner, start: number, indent: number): number {
  let end = scanner.lineEnd(start);
  const opensBlock = /[[{]\s*$/.test(scanner.text(Math.max(start, end - 8), end));
  if (!opensBlock) return end < scanner.limit ? trimEnd(scanner, start, end) : scanner.skipValue(start);
  for (; end < scanner.limit; end = scanner.lineEnd(end + 1)) {
    const width = indentAt(scanner, end + 1);
    const byte = scanner.byteAt(end + 1 + width);
    if (width > indent) continue;
    if (width === indent && isCloser(byte)) return end + width + 2;
    if (isOpener(byte) || isCloser(byte) || byte === Byte.quote) return trimEnd(scanner, start, end);
  }
  return END;
}

function trimEnd(scanner: Scanner, start: number, from: number): number {
  let end = from;
  while (end > start + 1 && (isSpace(scanner.byteAt(end - 1)) || scanner.byteAt(end - 1) === Byte.comma)) end--;
  return end;
}

function keyOf(quoted: string): string {
  const parsed = quoted.includes('\\') ? parseNatively(quoted) : null;
  return parsed ? String(parsed.value) : quoted.slice(1, -1);
}

/** Scans one level of the container at `start`, and gets past whatever is wrong with it. */
export function outlineAt(scanner: Scanner, start: number, options: Options = {}): Outline {
  const isArray = scanner.byteAt(start) === Byte.openArray;
  const outline: Outline = {
    isArray,
    start,
    end: scanner.limit,
    closed: false,
    cut: false,
    keys: [],
    keyStarts: [],
    starts: [],
    ends: [],
    arrays: new Map(),
    inner: null,
    fault: null,
  };
  const fault = (offset: number, message: string): void => {
    outline.fault ??= { offset, message };
  };

  let separated = true;
  for (let position = scanner.skipSpace(start + 1); ; position = scanner.skipSpace(position)) {
    const byte = scanner.byteAt(position);
    if (byte === END) return outline;
    if (byte === (isArray ? Byte.closeArray : Byte.closeObject)) return { ...outline, closed: true, end: position + 1 };
    if (byte === Byte.comma || isCloser(byte)) {
      if (separated || isCloser(byte)) fault(position, `"${String.fromCharCode(byte)}" is out of place`);
      separated = true;
      position++;
      continue;
    }
    if (!separated) fault(position, 'a comma is missing');
    separated = false;

    const entryStart = position;
    if (!isArray) {
      const keyEnd = scanner.skipValue(position);
      position = keyEnd === END ? scanner.limit : scanner.skipSpace(keyEnd);
      if (position >= scanner.limit) return outline;
      if (byte !== Byte.quote || scanner.byteAt(position) !== Byte.colon) {
        fault(entryStart, 'a quoted name and a colon are expected');
        continue;
      }
      position = scanner.skipSpace(position + 1);
      if (position >= scanner.limit) return outline;
      outline.keys.push(keyOf(scanner.text(entryStart, keyEnd)));
      outline.keyStarts.push(entryStart);
    }

    const end = skipEntry(scanner, outline, entryStart, position, options);
    outline.starts.push(position);
    outline.ends.push(end === END ? scanner.limit : end);
    if (end === END) return { ...outline, cut: true };
    position = end;
  }
}

function skipEntry(scanner: Scanner, parent: Outline, entryStart: number, start: number, options: Options): number {
  if (options.withArrays && !parent.isArray && scanner.byteAt(start) === Byte.openArray) {
    const array = outlineAt(scanner, start, { byIndent: options.byIndent });
    parent.arrays.set(parent.starts.length, array);
    parent.fault ??= array.fault;
    return array.closed ? array.end : END;
  }
  const { along } = options;
  const key = parent.isArray ? parent.starts.length : parent.keys.at(-1);
  if (along && along[0] === key && isOpener(scanner.byteAt(start))) {
    const inner = (parent.inner = outlineAt(scanner, start, { along: along.slice(1) }));
    parent.fault ??= inner.fault;
    return inner.closed ? inner.end : END;
  }
  const indent = options.byIndent ? indentBefore(scanner, entryStart) : null;
  return indent ? skipByIndent(scanner, start, indent) : scanner.skipValue(start);
}

/** The outline of a whole file's value: by its brackets or, if those don't add up, by its indentation. */
export function outlineDocument(scanner: Scanner, start: number): Outline {
  const strict = outlineAt(scanner, start, { withArrays: true });
  const following = scanner.byteAt(scanner.skipSpace(strict.end));
  const endsEarly = following === Byte.comma || following === Byte.quote || isCloser(following);
  if (strict.closed && !strict.fault && !endsEarly) return strict;
  if (!indentBefore(scanner, scanner.skipSpace(start + 1))) return strict;
  return outlineAt(scanner, start, { withArrays: true, byIndent: true });
}
