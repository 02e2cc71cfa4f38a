import type { Figure } from '../../core/runs/table/figures';
import type { Listing } from '../../protocol/runs';
import { FIGURE_LABELS } from './words';

export type Column = Listing['sortBy'];

export const COLUMN_LABELS: Record<Column, string> = {
  prompt: 'Prompt',
  path: 'File',
  model: 'Model',
  status: 'Outcome',
  start: 'Start',
  ...FIGURE_LABELS,
  findings: 'Findings',
};

/** A first click sorts these from A to Z, and any other column from its largest. */
export const WORD_COLUMNS: Column[] = ['prompt', 'path', 'model', 'status'];

const FIGURES: Figure[] = ['duration', 'cost', 'tokens', 'calls', 'failures'];

export function figuresShown(hasScores: boolean): Figure[] {
  return hasScores ? ['score', ...FIGURES] : FIGURES;
}
