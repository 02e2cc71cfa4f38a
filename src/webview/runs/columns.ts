import { sentenceCase } from '../../core/display/words';
import type { Figure } from '../../core/runs/table/figures';
import type { Listing } from '../../protocol/runs';

export type Column = Listing['sortBy'];

export function labelOf(column: Column): string {
  return column === 'path' ? 'File' : column === 'status' ? 'Outcome' : sentenceCase(column);
}

/** A first click sorts these from A to Z, and any other column from its largest. */
export const WORD_COLUMNS: Column[] = ['prompt', 'path', 'model', 'status'];

const FIGURES: Figure[] = ['duration', 'cost', 'tokens', 'calls', 'failures'];

export function figuresShown(hasScores: boolean): Figure[] {
  return hasScores ? ['score', ...FIGURES] : FIGURES;
}
