// Untrusted text inside Markdown: it can't leave its block, and makes no HTML, link or image.
import { proseOf } from '../display/prose/blocks';
import { isHidden, type ProsePiece, sourceOf } from '../display/prose/pieces';
import { inert } from '../display/text';

/** What GitHub's Markdown turns into a link by itself, escaped or not. */
const LINKABLE = /:\/\/|www\.|@/i;
/** Fences, tables, indented code, quotations and a diff's added lines: escapes would show in them, or be undone. */
const LAID_OUT = /``|~~~|\||^(?: {4}| *[\t>]| *\+ )/m;

function backticksFor(text: string, least: number): string {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(Math.max(least, longest + 1));
}

export function fenced(text: string, language = 'text'): string {
  const body = inert(text).replace(/\n$/, '');
  const fence = backticksFor(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

export function codeSpan(text: string): string {
  const body = inert(text).replaceAll('\n', ' ').trim();
  const ticks = backticksFor(body, 1);
  const padding = ticks.length > 1 || body === '' ? ' ' : '';
  return ticks + padding + body + padding + ticks;
}

function escaped(text: string): string {
  const escapedWord = (word: string): string => word.replace(/[\\`*~<[&|$]|(?<![a-z\d])_|_(?![a-z\d])|^#/gi, '\\$&');
  return (
    text
      .replace(/\S+/g, (word) => (LINKABLE.test(word) ? codeSpan(word) : escapedWord(word)))
      // At the start of a line, these would make a list, a quotation, a rule or a heading.
      .replace(/(?<=^ {0,8})(?:[-+=]+(?!\S)|>)|(?<=^ {0,8}\d{1,9})[.)](?!\S)/gm, '\\$&')
  );
}

/** Text for a heading or a list item, on one line. */
export function inline(text: string): string {
  return escaped(inert(text).replace(/\s+/g, ' ').trim());
}

/** Null for what only a fence keeps whole. */
function markdownOf(pieces: ProsePiece[]): string | null {
  const parts = pieces.map((piece): string | null => {
    if (typeof piece === 'string') return piece.includes('`') ? null : escaped(piece);
    const { tag, role, children } = piece;
    if (role === 'verbatim') return null;
    if (tag === 'code' || role === 'sign' || isHidden(piece)) return sourceOf(piece);
    if (role !== 'title' && role !== 'heading') return markdownOf(children);
    const [sign = '', ...words] = children;
    const heading = markdownOf(words);
    return heading === null ? null : sourceOf(sign) + heading;
  });
  return parts.includes(null) ? null : parts.join('');
}

/** Markdown numbers a list by itself, whatever was written. */
function isNumberedInOrder(text: string): boolean {
  const last = new Map<string, number>();
  for (const [, indent = '', number] of text.matchAll(/^( *)(\d+)[.)] |(?<=\n\n)[^\s\d]/gm)) {
    const previous = last.get(indent);
    if (number === undefined) last.clear();
    else if (previous !== undefined && Number(number) !== previous + 1) return false;
    else last.set(indent, Number(number));
  }
  return true;
}

/** A quotation that keeps its headings, bold, lists and inline code. Text that Markdown would change is fenced. */
export function prose(text: string, isTyped = false): string {
  const body = inert(text).trimEnd();
  const needsFence = LAID_OUT.test(body) || !isNumberedInOrder(body) || (isTyped && /^ *[-*#]|\*\*/m.test(body));
  const quoted = needsFence ? null : markdownOf(proseOf(body, isTyped));
  if (quoted === null) return fenced(body);
  // Two code spans that touch would read as the start of a longer one.
  const lines = quoted.replaceAll('``', '` `').split('\n');
  return lines.map((line) => `> ${line}`.trimEnd()).join('\n');
}
