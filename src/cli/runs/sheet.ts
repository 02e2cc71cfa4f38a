// A table for people, which can be laid out for a terminal or as Markdown.
import { markdownInline } from '../../core';
import { paint } from '../output';

export interface SheetColumn<T> {
  title: string;
  /** Null is unknown, or nothing to say. A column with nothing else is left out. */
  cell: (item: T) => string | null;
  isNumber?: boolean;
  /** Prose, which a terminal shows on a second line. */
  isNote?: boolean;
}

export interface Sheet {
  columns: Omit<SheetColumn<never>, 'cell'>[];
  rows: (string | null)[][];
}

/** A line of words, or a table. */
export type Block = string | Sheet;

const UNKNOWN = '–';
const MAX_PADDED_WIDTH = 60;

export function sheetOf<T>(items: readonly T[], all: readonly SheetColumn<T>[]): Sheet {
  const columns = all.filter(({ cell }) => items.some((item) => cell(item) !== null));
  return { columns, rows: items.map((item) => columns.map(({ cell }) => cell(item))) };
}

function* terminalLines({ columns, rows }: Sheet): Iterable<string> {
  const widths = columns.map(({ title }, index) =>
    rows.reduce((most, row) => Math.max(most, Math.min(row[index]?.length ?? 0, MAX_PADDED_WIDTH)), title.length),
  );
  const aligned = (cells: (string | null)[]): string =>
    columns
      .flatMap(({ isNumber, isNote }, index) =>
        isNote ? [] : (cells[index] ?? UNKNOWN)[isNumber ? 'padStart' : 'padEnd'](widths[index] ?? 0),
      )
      .join('  ')
      .trimEnd();
  yield paint.bold(aligned(columns.map(({ title }) => title)));
  for (const row of rows) {
    yield aligned(row);
    for (const [index, note] of row.entries()) if (note && columns[index]?.isNote) yield paint.dim(`    ${note}`);
  }
}

function* markdownLines({ columns, rows }: Sheet): Iterable<string> {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  // Within a table, a bar ends the cell even inside a code span.
  const cell = (text: string | null, index: number): string =>
    text === null ? (columns[index]?.isNote ? '' : UNKNOWN) : markdownInline(text.replaceAll('|', '¦'));
  yield line(columns.map(({ title }) => title));
  yield line(columns.map(({ isNumber }) => (isNumber ? '---:' : '---')));
  for (const row of rows) yield line(row.map(cell));
}

/** With a blank line between the blocks. */
export function* blockLines(blocks: Iterable<Block>, form: 'text' | 'markdown'): Iterable<string> {
  let isFirst = true;
  for (const block of blocks) {
    if (block === '' || (typeof block !== 'string' && block.rows.length === 0)) continue;
    if (!isFirst) yield '';
    isFirst = false;
    if (typeof block !== 'string') yield* form === 'text' ? terminalLines(block) : markdownLines(block);
    else yield form === 'text' ? block : block.split('\n').map(markdownInline).join('\\\n');
  }
}
