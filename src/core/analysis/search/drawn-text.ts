// Prose as it reads, without the marks that are not drawn, and the way back to the stored text.
import { proseOf } from '../../display/prose/blocks';
import { type ProsePiece, sourceOf } from '../../display/prose/pieces';
import { countWhile } from '../../lists';

export interface DrawnText {
  text: string;
  /** Where a character of `text` lies in the stored text. */
  storedAt(offset: number): number;
}

/** Null where it reads as it is stored. */
export function drawnTextOf(stored: string): DrawnText | null {
  if (!stored.includes('`') && !stored.includes('**')) return null;
  const marks: { at: number; hiddenSoFar: number }[] = [];
  let text = '';
  function read(piece: ProsePiece): void {
    if (typeof piece === 'string') text += piece;
    else if (piece.role !== 'mark') piece.children.forEach(read);
    else marks.push({ at: text.length, hiddenSoFar: (marks.at(-1)?.hiddenSoFar ?? 0) + sourceOf(piece).length });
  }
  proseOf(stored).forEach(read);
  const storedAt = (offset: number): number =>
    offset + (marks[countWhile(marks, ({ at }) => at <= offset) - 1]?.hiddenSoFar ?? 0);
  return marks.length > 0 ? { text, storedAt } : null;
}
