import './Pager.css';
import type { ReactNode } from 'react';
import { formatCount } from '../../core/display/units';
import { IconButton } from '../toolkit';

interface Props {
  offset: number;
  shown: number;
  total: number;
  onPrevious: () => void;
  onNext: () => void;
}

/** Draws nothing when one page holds everything. */
export function Pager({ offset, shown, total, onPrevious, onNext }: Props): ReactNode {
  if (offset === 0 && shown >= total) return null;
  return (
    <div className="pager">
      <IconButton icon="chevron-left" label="Previous page" disabled={offset === 0} onClick={onPrevious} />
      <span className="muted">
        {formatCount(offset + 1)}–{formatCount(offset + shown)} of {formatCount(total)}
      </span>
      <IconButton icon="chevron-right" label="Next page" disabled={offset + shown >= total} onClick={onNext} />
    </div>
  );
}
