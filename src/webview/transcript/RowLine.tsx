import './RowLine.css';
import { use, type MouseEvent, type ReactNode } from 'react';
import type { Row } from '../../core/views/types';
import { Chevron } from '../controls/Icon';
import { Tag } from '../controls/Tag';
import { useToggle } from '../state/hooks';
import { opening } from './row-body';
import { RowContext } from './row-context';
import { RowActions } from './RowActions';

/** A row's first line, which carries its actions and its hover. `end` keeps its place when the actions appear. */
export function RowLine({ row, end, children }: { row: Row; end?: ReactNode; children: ReactNode }): ReactNode {
  const { active, hover } = use(RowContext);
  return (
    <div className="row-line" data-tooltip-line {...hover}>
      {children}
      {active && <RowActions row={row} />}
      {end}
    </div>
  );
}

interface Opening {
  open: boolean;
  /** Missing when the row has nothing to open. */
  toggle?: () => void;
}

export function useOpening(row: Row): Opening {
  const initially = opening(row);
  const [open, setOpen] = useToggle(row.id, 'open', initially === 'open');
  return initially === 'none' ? { open: false } : { open, toggle: () => setOpen(!open) };
}

/** The part of a row's first line that opens it. The row itself is the tab stop, and Enter on it does the same. */
export function Opener({ open, toggle, children }: Opening & { children: ReactNode }): ReactNode {
  if (!toggle) return <div className="opener opener-fixed">{children}</div>;
  return (
    <button
      type="button"
      className="opener"
      tabIndex={-1}
      aria-expanded={open}
      onMouseDown={keepFocusOnRow}
      onClick={toggle}
    >
      <Chevron open={open} />
      {children}
    </button>
  );
}

function keepFocusOnRow(event: MouseEvent): void {
  event.preventDefault();
  event.currentTarget.closest('article')?.focus({ preventScroll: true });
}

export function Qualifiers({ row }: { row: Row }): ReactNode {
  return (
    <>
      {'badge' in row && row.badge && <Tag text={row.badge} />}
      {row.abandoned && <Tag text="rewound" />}
    </>
  );
}
