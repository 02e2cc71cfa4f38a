import type { ReactNode } from 'react';
import { NOT_RECORDED } from '../../core/display/units';

/** The dash in a table's cell that has no figure. */
export function Unknown({ words = NOT_RECORDED }: { words?: string }): ReactNode {
  return (
    <span role="img" className="muted" aria-label={words} title={words}>
      –
    </span>
  );
}
