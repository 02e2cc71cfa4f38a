// Trace text into HTML. Nothing in it can run, load or be followed.
import { micromark, type Options } from 'micromark';
import { gfmStrikethrough, gfmStrikethroughHtml } from 'micromark-extension-gfm-strikethrough';
import { gfmTable, gfmTableHtml } from 'micromark-extension-gfm-table';
import type { DiffLine } from '../../rendering/diff-lines';
import { markdownPieces } from '../../rendering/markdown-pieces';
import { inert } from '../../display/text';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const DIFF_SIGNS = { added: '+ ', removed: '− ', same: '  ', heading: '' };
/** Text without any of this is plain paragraphs, and is spared the parser. */
const MARKUP = /[*_`#|~[\\]|^\s*(?:[-+>=]|\d+[.)])|^ {4}|^\t/m;

const OPTIONS: Options = {
  // Addresses are only ever shown, so none needs to be blanked.
  allowDangerousProtocol: true,
  extensions: [
    gfmTable(),
    gfmStrikethrough({ singleTilde: false }),
    // Tags and definitions stay the text they are, and a reference such as `&#x202E;` can't become a control.
    { disable: { null: ['htmlFlow', 'htmlText', 'definition', 'characterReference', 'autolink'] } },
  ],
  htmlExtensions: [gfmTableHtml(), gfmStrikethroughHtml()],
};

export function escape(text: string): string {
  return inert(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');
}

/** The parser has escaped all text, so every tag here is its own. */
function disarm(html: string): string {
  return html
    .replace(/<img src="([^"]*)" alt="([^"]*)"[^>]*>/g, '<span class="muted">Image, not loaded: $2 ($1)</span>')
    .replace(/<a href="([^"]*)"[^>]*>([^]*?)<\/a>/g, '<u>$2</u> <span class="muted">($1)</span>')
    .replace(/<h([1-6])>/g, '<p class="h h$1">')
    .replace(/<\/h[1-6]>/g, '</p>');
}

export function prose(text: string): string {
  const pieces = markdownPieces(inert(text)).map((piece) =>
    piece.parse && MARKUP.test(piece.text)
      ? disarm(micromark(piece.text, OPTIONS))
      : `<p>${escape(piece.text.trim())}</p>`,
  );
  return `<div class="prose">${pieces.join('')}</div>`;
}

/** Browsers drop a newline that opens a `pre`, so one is added to keep the text's own. */
export function pre(text: string, className = 'code'): string {
  return text === '' ? '' : `<pre class="${className}" tabindex="0">\n${escape(text.replace(/\r?\n$/, ''))}</pre>`;
}

export function diff(lines: readonly DiffLine[]): string {
  const rows = lines.map(({ kind, text }) => `<span class="${kind}">${DIFF_SIGNS[kind]}${escape(text)}\n</span>`);
  return `<pre class="diff" tabindex="0">${rows.join('')}</pre>`;
}

/** `readableOf` gives only data URLs of bitmap types. */
export function images(urls: readonly string[]): string {
  return urls.map((url) => `<img alt="An image from the trace" src="${escape(url)}">`).join('');
}
