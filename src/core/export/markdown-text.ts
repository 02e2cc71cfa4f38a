// Untrusted text inside Markdown: it can't leave its block, and makes no HTML, link or image.
import { inert } from '../display/text';

/** What GitHub's Markdown turns into a link by itself, escaped or not. */
const LINKABLE = /:\/\/|www\.|@/i;
/** Fences, tables and indented code: escapes would show in them, or could be undone by them. */
const LAID_OUT = /``|~~~|\||^(?: {4}| *\t)/m;

function backticksFor(text: string, least: number): string {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(Math.max(least, longest + 1));
}

function flat(text: string): string {
  return inert(text).replace(/\s+/g, ' ').trim();
}

export function fenced(text: string, language = 'text'): string {
  const body = inert(text).replace(/\n$/, '');
  const fence = backticksFor(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

export function codeSpan(text: string): string {
  const body = flat(text);
  const ticks = backticksFor(body, 1);
  const padding = ticks.length > 1 || body === '' ? ' ' : '';
  return ticks + padding + body + padding + ticks;
}

/** Text for a heading or a list item, on one line. */
export function inline(text: string): string {
  const escaped = (word: string): string => word.replace(/[\\`*~<[&|#$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
  return flat(text).replace(/\S+/g, (word) => (LINKABLE.test(word) ? codeSpan(word) : escaped(word)));
}

function proseLine(line: string): string {
  const harmless = (word: string): string => (LINKABLE.test(word) ? codeSpan(word) : word.replace(/[\\<[&$]/g, '\\$&'));
  const parts = line.split('`').map((part, index) => (index % 2 ? `\`${part}\`` : part.replace(/\S+/g, harmless)));
  // Two code spans that touch would read as the start of a longer one.
  return parts.join('').replaceAll('``', '` `');
}

/** A quotation that keeps its emphasis, lists and inline code. Text with more layout than that is fenced. */
export function prose(text: string): string {
  const body = inert(text).trimEnd();
  const lines = body.split('\n');
  const hasOpenSpan = (line: string): boolean => line.split('`').length % 2 === 0;
  if (LAID_OUT.test(body) || lines.some(hasOpenSpan)) return fenced(body);
  return lines.map((line) => `> ${proseLine(line)}`.trimEnd()).join('\n');
}
