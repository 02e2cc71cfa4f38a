// The text around the data: nothing, a banner worth showing, or a page or program that merely quotes a trace.
import type { SourceFile, Span } from './file';
import type { Layout } from './layout';

const SAMPLE_BYTES = 4096;
/** How far the end of a fenced block is looked for. */
const QUOTE_BYTES = 512 * 1024;
/** Fences, and the lines of an event stream that carry no data. */
const SILENT_LINES = /^[ \t]*(?:```|~~~|:|id:|retry:).*$/gm;
const TEXT_AFTER_FENCE = /^[ \t]*(?:```|~~~)[ \t]*[\r\n]\s*\S/m;
/** Code that takes the data as a value: an assignment, a call, a list, a string or a here-document. */
const OPENS_LITERAL = /(?:[=([{`]|"""\\?|'''\\?|<<-? ?['"]?\w+['"]?|\b(?:export default|return))\s*$/;
const BANNER_RULE = /==\s*$/;

export function saysSomething(file: SourceFile, { start, end }: Span): boolean {
  return /\S/.test(file.text({ start, end: Math.min(end, start + SAMPLE_BYTES) }).replace(SILENT_LINES, ''));
}

/** True if the file is a Markdown page or source code with data in it, and not the data's own file. */
export function isQuoted(file: SourceFile, { start, isFenced }: Layout): boolean {
  const before = { start: Math.max(0, start - SAMPLE_BYTES), end: start };
  if (isFenced) {
    return saysSomething(file, before) || TEXT_AFTER_FENCE.test(file.text({ start, end: start + QUOTE_BYTES }));
  }
  const text = file.text(before);
  const isCode = OPENS_LITERAL.test(text) && !BANNER_RULE.test(text);
  const isIndentedBlock = /^#+ [^]*(?:\n|\r(?!\n))\s*[\r\n](?: {4}|\t)$/.test(text);
  return isCode || isIndentedBlock;
}
