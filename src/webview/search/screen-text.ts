// The trace's text as the rows draw it, and the way back from an offset in it to the page.
import type { TextRange } from '../../core/analysis/search/pattern';

export interface ScreenText {
  id: number;
  /** A row's first line, which repeats some of its body. */
  isLine: boolean;
  /** Prose stands alone, with its hidden marks, just as it is stored. */
  isProse: boolean;
  text: string;
  nodes: { node: Text; start: number }[];
}

/** The inspector's own words. */
const CHROME = [
  '.row-actions, .link-button, .gap, .caption, .tag, .timing, .event-findings, .nested-rows, .passage, .diff-sign, dt',
  '.message-label, .message-aside, .marker-duration, .card-body p.muted, .visually-hidden',
].join(', ');
const BLOCK = 'p, pre, li, dd, td, th, div, h1, h2, h3, h4, h5, h6, .ellipsis';

export function screenTexts(list: Element): ScreenText[] {
  return [...list.querySelectorAll<HTMLElement>('.row:not(.row-round)')].flatMap((row) => {
    const id = Number(row.dataset.eventId);
    const texts = new Map<Element, ScreenText>();
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    let lastBlock: Element | null = null;
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      const parent = node.parentElement;
      if (!parent || parent.closest(CHROME)) continue;
      const prose = parent.closest('.markdown');
      const line = parent.closest('.row-line');
      const holder = prose ?? line ?? row;
      const shown = texts.get(holder) ?? { id, isLine: line !== null, isProse: prose !== null, text: '', nodes: [] };
      texts.set(holder, shown);
      const block = prose ?? parent.closest(BLOCK);
      if (block !== lastBlock && shown.text) shown.text += '\n';
      lastBlock = block;
      shown.nodes.push({ node, start: shown.text.length });
      shown.text += node.data;
    }
    return [...texts.values()];
  });
}

/** Null if the page has changed under the text. */
export function rangeIn({ nodes }: ScreenText, [start, end]: TextRange): Range | null {
  const first = nodes.findLast((each) => each.start <= start);
  const last = nodes.findLast((each) => each.start < end);
  if (!first?.node.isConnected || !last?.node.isConnected) return null;
  const range = new Range();
  range.setStart(first.node, Math.min(start - first.start, first.node.length));
  range.setEnd(last.node, Math.min(end - last.start, last.node.length));
  return range;
}
