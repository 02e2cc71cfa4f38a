// Edits and hunks applied to a known content. Null means that they don't fit it.
import type { Replacement } from '../tools';
import type { Hunk } from './patch';

/** Replacing every "a" by "aa", again and again, would double the text each time. */
const MAX_CONTENT_CHARS = 2 ** 25;

export function applyEdits(content: string, edits: readonly Replacement[]): string | null {
  let text = content;
  for (const { before, after, all } of edits) {
    if (before === '' && text !== '') return null;
    const pieces = before === '' ? ['', ''] : text.split(before);
    // Edit tools refuse a text that occurs twice, so the file was not what the trace makes of it.
    if (pieces.length < 2 || (pieces.length > 2 && !all)) return null;
    if (text.length + (pieces.length - 1) * (after.length - before.length) > MAX_CONTENT_CHARS) return null;
    text = pieces.join(after);
  }
  return text;
}

/** Patch tools first look for the very lines, and then forgive the white space around them. */
function seek(lines: readonly string[], wanted: readonly string[], from: number, likely: number | null): number {
  for (const tidy of [(line: string) => line, (line: string) => line.trim()]) {
    const fitsAt = (at: number): boolean =>
      at >= from &&
      at + wanted.length <= lines.length &&
      wanted.every((line, n) => tidy(lines[at + n] ?? '') === tidy(line));
    if (likely !== null && fitsAt(likely)) return likely;
    for (let at = from; at < lines.length; at++) if (fitsAt(at)) return at;
  }
  return -1;
}

export function applyHunks(content: string, hunks: readonly Hunk[]): string | null {
  const newline = content.includes('\r\n') ? '\r\n' : '\n';
  const lines = content === '' ? [] : content.replace(/\r?\n$/, '').split(/\r?\n/);
  const pieces: string[][] = [];
  let done = 0;
  for (const { before, after, anchors, line, atEnd } of hunks) {
    let from = done;
    for (const anchor of anchors) from = Math.max(from, seek(lines, [anchor], from, null));
    const isAppended = atEnd || (before.length === 0 && line === null);
    const at = seek(lines, before, from, isAppended ? lines.length - before.length : line);
    if (at < 0) return null;
    pieces.push(lines.slice(done, at), after);
    done = at + before.length;
  }
  const result = [...pieces, lines.slice(done)].flat();
  const hasEnding = result.length > 0 && (content === '' || content.endsWith('\n'));
  return result.join(newline) + (hasEnding ? newline : '');
}
