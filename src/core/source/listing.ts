// Line-numbered copies: `cat -n` output, an agent's "12→" reads, and "| 12 | … |" tables.
import { MemoryBytes, ReadWindow } from './bytes';
import { Byte } from './scanner';

/** For bytes read as Latin-1, in which "→" is three characters. */
const NUMBERED = /^ *(\|? *)(\d+)(?: *\||\t|\xe2\x86\x92|: | *\r?$)/;
const TABLE_FRAME = /^\s*\|/;
const PIPE = 0x7c;
const SPACE = Byte.space;

/** True if the text opens, perhaps after a table heading, with lines whose numbers count up. */
export function isListing(head: string): boolean {
  const lines = head.split(/\r\n?|\n/, 8);
  const first = lines.findIndex((line) => NUMBERED.test(line));
  if (first < 0 || first > 3) return false;
  const numbers = lines
    .slice(first, first + 3)
    .map((line) => NUMBERED.exec(line)?.[2])
    .filter((number) => number !== undefined)
    .map(Number);
  if (numbers.length === 1) return numbers[0] === 1;
  return numbers.every((number, index) => index === 0 || number > (numbers[index - 1] ?? 0));
}

/**
 * Markdown tables write a pipe in a cell as `\|`, which JSON would refuse. The string gets shorter, so spaces after it
 * keep what follows in its column.
 */
function unescapePipes(cell: Buffer): void {
  let length = 0;
  for (let index = 0; index < cell.length; index++) {
    const byte = cell[index] ?? 0;
    const next = cell[index + 1];
    if (byte === Byte.backslash && next === PIPE) continue;
    cell[length++] = byte;
    if (byte === Byte.backslash && next !== undefined) cell[length++] = cell[++index] ?? 0;
    else if (byte === Byte.quote) while (length <= index) cell[length++] = SPACE;
  }
  cell.fill(SPACE, length);
}

/** Overwrites numbers and table rules with spaces, so that all else keeps its line and column. */
export function blankLineNumbers(buffer: Buffer): Buffer {
  const window = new ReadWindow(new MemoryBytes(buffer));
  let written = 0;
  for (let start = 0; start < buffer.length;) {
    const lineEnd = window.lineEnd(start, buffer.length);
    const end = Math.min(lineEnd + 1, buffer.length);
    const opening = buffer.toString('latin1', start, Math.min(lineEnd, start + 32));
    const match = NUMBERED.exec(opening);
    if (match) {
      const contentStart = start + match[0].length;
      if (match[1]?.includes('|')) {
        const cell = buffer.subarray(contentStart, lineEnd);
        const rule = cell.lastIndexOf(PIPE);
        if (rule >= 0 && cell.toString('latin1', rule + 1).trim() === '') cell[rule] = SPACE;
        if (cell.includes('\\|')) unescapePipes(cell);
      }
      // One space a character, not a byte: the arrow is three bytes.
      const columns = buffer.toString('utf8', start, contentStart).length;
      buffer.fill(SPACE, written, written + columns);
      written += columns;
      start = contentStart;
    } else if (TABLE_FRAME.test(opening)) {
      buffer.fill(SPACE, start, lineEnd);
    }
    written += buffer.copy(buffer, written, start, end);
    start = end;
  }
  return buffer.subarray(0, written);
}
