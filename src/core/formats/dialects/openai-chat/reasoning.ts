import type { Builder } from '../../../model/builder';
import { amend, type Entry } from '../../../model/events';
import { isObject, type Node } from '../../../source/node';

/** The fields of a delta or a message that may carry reasoning as a string, in order of preference. */
export const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'] as const;

/** Mistral's `thinking` is a list of text parts; others make it a string. */
function thinkingPieces(content: Node): Node[] {
  return content.items().flatMap((part) => {
    if (part.at('type').value !== 'thinking') return [];
    const thinking = part.at('thinking');
    return Array.isArray(thinking.value) ? thinking.items().map((piece) => piece.at('text')) : [thinking];
  });
}

/** Most deltas and messages have no carrier. Asking each by its name is several times quicker than a loop. */
function mayHoldReasoning(delta: unknown): boolean {
  if (!isObject(delta)) return false;
  const { reasoning_content: text, reasoning, reasoning_text: other, reasoning_details: details } = delta;
  return (text ?? reasoning ?? other ?? details ?? null) !== null || Array.isArray(delta.content);
}

/** The reasoning of one choice. A delta may hold the same text in several carriers, of which only the first counts. */
export class Reasoning {
  private block: { entry: Entry; isSummary: boolean } | null = null;

  constructor(private readonly builder: Builder) {}

  /** True if the delta had readable reasoning. */
  read(delta: Node): boolean {
    if (!mayHoldReasoning(delta.value)) return false;
    const details = delta.at('reasoning_details').items();
    const hasText = details.some((detail) => detail.at('text').string || detail.at('summary').string);
    const field = REASONING_FIELDS.map((key) => delta.at(key)).find((node) => node.string);
    const pieces = hasText ? [] : field ? [field] : thinkingPieces(delta.at('content')).filter((node) => node.string);
    for (const piece of pieces) this.add(piece, false);
    for (const detail of details) this.readDetail(detail);
    return hasText || pieces.length > 0;
  }

  private readDetail(detail: Node): void {
    const { builder } = this;
    const type = detail.at('type').string;
    if (detail.at('text').string) this.add(detail.at('text'), false);
    else if (detail.at('summary').string) this.add(detail.at('summary'), true);
    else if (type === 'reasoning.encrypted') {
      builder.reasoning(detail, null, { sealed: 'encrypted' });
      this.block = null;
    } else if (detail.at('signature').string) {
      // A signature may come alone, after the answer has begun.
      if (this.block) this.block.entry.alsoAt(detail.ref());
      else this.block = { entry: builder.reasoning(detail, null, { sealed: 'hidden' }), isSummary: false };
    } else if (type !== 'reasoning.text' && type !== 'reasoning.summary') builder.unknown(detail, 'Reasoning detail');
  }

  private add(piece: Node, isSummary: boolean): void {
    if (this.block?.isSummary !== isSummary) {
      const entry = this.builder.reasoning(piece, null, isSummary ? { badge: 'summary' } : undefined);
      this.block = { entry, isSummary };
    }
    const { entry } = this.block;
    if (entry.extra?.sealed) amend(entry, { sealed: undefined });
    this.builder.append(entry, piece);
  }
}
