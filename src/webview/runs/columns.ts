import type { Listing } from '../../protocol/runs';
import { FIGURE_WORDS } from './words';

export type Column = Listing['sortBy'];

export const COLUMNS: Record<Column, { label: string; isWords?: boolean }> = {
  prompt: { label: 'Prompt', isWords: true },
  model: { label: 'Model', isWords: true },
  status: { label: 'Outcome', isWords: true },
  start: { label: 'Start' },
  ...FIGURE_WORDS,
  findings: { label: 'Findings' },
};

const FIGURES = ['duration', 'cost', 'tokens', 'calls', 'failures'] as const;

/** The columns of figures, in order. */
export function figuresShown(hasScores: boolean): readonly (keyof typeof FIGURE_WORDS)[] {
  return hasScores ? ['score', ...FIGURES] : FIGURES;
}
