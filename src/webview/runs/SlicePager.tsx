import type { ReactNode } from 'react';
import type { Slice } from '../../protocol/runs';
import { Pager } from '../controls/Pager';

export function SlicePager({
  slice,
  size,
  onTurn,
}: {
  slice: Slice<unknown>;
  size: number;
  onTurn: (offset: number) => void;
}): ReactNode {
  const { offset, items, total } = slice;
  return (
    <Pager
      offset={offset}
      shown={items.length}
      total={total}
      onPrevious={() => onTurn(Math.max(0, offset - size))}
      onNext={() => onTurn(offset + size)}
    />
  );
}
