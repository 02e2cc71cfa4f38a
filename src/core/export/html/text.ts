// Trace text into HTML. Nothing in it can run, load or be followed.
import type { DiffLine } from '../../rendering/diff-lines';
import { proseOf } from '../../display/prose/blocks';
import { isHidden, type ProsePiece } from '../../display/prose/pieces';
import { inert } from '../../display/text';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const DIFF_SIGNS = { added: '+ ', removed: '− ', same: '  ', heading: '' };

export function escape(text: string): string {
  return inert(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');
}

function pieceHtml(piece: ProsePiece): string {
  if (typeof piece === 'string') return escape(piece);
  if (isHidden(piece)) return '';
  const { tag, role, hang, children } = piece;
  const attributes = (role ? ` class="prose-${role}"` : '') + (hang ? ` style="--hang:${hang}"` : '');
  return `<${tag}${attributes}>${tag === 'pre' ? '\n' : ''}${children.map(pieceHtml).join('')}</${tag}>`;
}

export function prose(text: string, isTyped = false): string {
  return `<div class="prose">${proseOf(inert(text), isTyped).map(pieceHtml).join('')}</div>`;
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
