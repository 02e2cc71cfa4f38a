import type { Row } from '../../core/views/types';
import type { Inspector } from '../state/inspector';
import { toggleKey } from '../state/view-state';

/** Whether a row has a body to open, and whether that starts open. */
export function opening(row: Row): 'open' | 'closed' | 'none' {
  switch (row.kind) {
    case 'round':
    case 'fold':
      return 'none';
    case 'call':
      return 'closed';
    case 'user':
    case 'text':
    case 'reasoning':
      return row.text || row.hasSections ? 'open' : 'none';
    default:
      if (!row.text && !row.hasSections) return 'none';
      return row.marker === 'error' || row.marker === 'refusal' ? 'open' : 'closed';
  }
}

export function hasProse(row: Row): boolean {
  return 'isProse' in row && row.isProse && (row.kind === 'call' || row.text !== null);
}

/** Switches between prose and the text as it was written, and opens the row to show it. */
export function togglePlain(inspector: Inspector, id: Row['id']): void {
  inspector.setToggle(id, 'plain', !inspector.view.value.toggles[toggleKey(id, 'plain')]);
  inspector.setToggle(id, 'open', true);
}
