import './Pager.css';
import type { ReactNode } from 'react';
import { formatCount } from '../../core/display/units';
import { IconButton } from '../toolkit';

interface Props {
  offset: number;
  shown: number;
  total: number;
  /** How far a turn goes. */
  size: number;
  onTurn: (offset: number) => void;
}

/** Draws nothing when one page holds everything. */
export function Pager({ offset, shown, total, size, onTurn }: Props): ReactNode {
  if (offset === 0 && shown >= total) return null;
  return (
    <div className="pager">
      <IconButton
        icon="chevron-left"
        label="Previous page"
        disabled={offset === 0}
        onClick={() => onTurn(Math.max(0, offset - size))}
      />
      <span className="muted">
        {formatCount(offset + 1)}–{formatCount(offset + shown)} of {formatCount(total)}
      </span>
      <IconButton
        icon="chevron-right"
        label="Next page"
        disabled={offset + shown >= total}
        onClick={() => onTurn(offset + size)}
      />
    </div>
  );
}
