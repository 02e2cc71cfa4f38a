// The two sides of a repair for a diff editor. A log is shown record by record, spread out, since a change in a line
// of thousands of characters can't be seen; that also lets a file of any size be shown.
import { oneLine } from '../display/text';
import { plural } from '../display/units';
import { maskKeys } from '../secrets/masking';
import type { Span } from '../source/bytes';
import { type Edit, EditedBytes } from '../source/edited';
import { SourceFile } from '../source/file';
import { findLayout } from '../source/layout';
import { Scanner } from '../source/scanner';
import type { Change } from './report';

export interface Preview {
  before: string;
  after: string;
  /** The whole of a document, rather than records under headings. */
  isWhole: boolean;
}

interface Hunk extends Span {
  edits: Edit[];
}

const WHOLE_BYTES = 2 ** 20;
const PREVIEW_CHARS = 4_000_000;
const MESSAGE_CHARS = 400;
/** What is shown around an edit where its line is not. */
const MARGIN_BYTES = 40;
/** An image or a signature. Only its start is shown, which leaves room for all the other changes. */
const LONG_BASE64 = /([\w+/]{60})[\w+/]{340}[\w+/]*/g;
const HEADING_LINE = /.{1,46}(?: |$)|\S+ ?/g;
/** With a shorter heading, the diff editor would pair the record with a new one before it that has the same parent. */
const FOLLOWING = {
  fix: 'Follows from another change',
  message: 'Parents, ids and numbers are kept in step with the records that are added or removed.',
};

function surroundingsOf(file: SourceFile, scanner: Scanner, { start, end, bytes }: Edit): Span {
  const isNumber = /^\d+$/.test(bytes.toString('latin1', 0, MARGIN_BYTES));
  const lineEnd = scanner.lineEnd(Math.max(start, end - 1));
  const near = { start: Math.max(0, start - MARGIN_BYTES), end: Math.min(lineEnd, end + MARGIN_BYTES) };
  if (isNumber) return near;
  const lineStart = file.positions.offsetOf({ line: file.positions.at(start).line, column: 1 });
  return lineEnd - lineStart > WHOLE_BYTES
    ? { ...near, end: Math.max(end, near.end) }
    : { start: lineStart, end: lineEnd + 1 };
}

function* hunksOf(file: SourceFile, edits: Edit[]): Iterable<Hunk> {
  const scanner = new Scanner(file.bytes);
  let hunk: Hunk | undefined;
  for (const edit of edits) {
    const span = surroundingsOf(file, scanner, edit);
    if (hunk && span.start < hunk.end) Object.assign(hunk, { end: Math.max(hunk.end, span.end) }).edits.push(edit);
    else {
      if (hunk) yield hunk;
      hunk = { ...span, edits: [edit] };
    }
  }
  if (hunk) yield hunk;
}

function sidesOf(file: SourceFile, { start, end, edits }: Hunk): string[] {
  const growth = edits.reduce((sum, edit) => sum + edit.bytes.length - (edit.end - edit.start), 0);
  const edited = new SourceFile(file.path, new EditedBytes(file.bytes).with(edits));
  return [file.text({ start, end: Math.min(end, start + WHOLE_BYTES) }), edited.text({ start, end: end + growth })];
}

function forDisplay(side: string): string {
  return maskKeys(side).replace(LONG_BASE64, '$1…');
}

/** Wrapped, since each side of a diff editor is narrow. */
function headingOf({ line, fix, message }: Pick<Change, 'line' | 'fix' | 'message'>): string {
  const reason = oneLine(message, MESSAGE_CHARS).match(HEADING_LINE) ?? [];
  return [`Line ${line}: ${oneLine(fix)}`, ...reason.map((words) => `  ${words.trimEnd()}`)]
    .map((text) => `// ${text}\n`)
    .join('');
}

/** The lines that differ. Both sides are spread out, or else neither. */
function spreadOut(sides: string[]): string[] {
  const [before = [], after = []] = sides.map((side) => side.split(/\r\n|\r|\n/).filter((line) => line.trim() !== ''));
  const lines = before[0] === after[0] ? [before.slice(1), after.slice(1)] : [before, after];
  try {
    return lines.map((side) => side.map((line) => `${JSON.stringify(JSON.parse(line), null, 2)}\n`).join(''));
  } catch {
    return lines.map((side) => side.map((line) => `${line}\n`).join(''));
  }
}

export function previewOf(file: SourceFile, edits: Edit[], changes: Change[]): Preview {
  const { size } = file.bytes;
  if (size <= WHOLE_BYTES && findLayout(file.bytes, size)?.kind === 'single' && file.positions.at(size).line > 2) {
    const [before = '', after = ''] = sidesOf(file, { start: 0, end: size, edits }).map(forDisplay);
    return { before, after, isWhole: true };
  }
  const preview = { before: '', after: '' };
  const waiting = changes.toReversed();
  let shown = 0;
  for (const hunk of hunksOf(file, edits)) {
    if (preview.before.length + preview.after.length > PREVIEW_CHARS) break;
    const { line } = file.positions.at(hunk.end - 1);
    const titles = new Set<string>();
    for (let change; (change = waiting.at(-1)) && change.line <= line; waiting.pop()) titles.add(headingOf(change));
    const heading = `${shown > 0 ? '\n' : ''}${[...titles].join('') || headingOf({ line, ...FOLLOWING })}`;
    const [before = '', after = ''] = spreadOut(sidesOf(file, hunk)).map(forDisplay);
    preview.before += heading + before;
    preview.after += heading + after;
    shown += hunk.edits.length;
  }
  const rest = shown < edits.length ? `\n// ${plural(edits.length - shown, 'more edit')} not shown\n` : '';
  return { before: preview.before + rest, after: preview.after + rest, isWhole: false };
}
