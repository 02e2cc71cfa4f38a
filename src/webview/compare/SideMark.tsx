import './SideMark.css';
import type { ReactNode } from 'react';
import type { Side } from '../../core/compare/types';

export const SIDES = ['a', 'b'] as const;

export function SideMark({ side }: { side: Side }): ReactNode {
  return <span className={`side-mark side-${side}`}>{side.toUpperCase()}</span>;
}
