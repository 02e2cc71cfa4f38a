import './EventRow.css';
import { memo, useRef, useState, type CSSProperties, type FocusEvent, type ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { formatDuration } from '../../core/display/units';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import type { Row } from '../../core/views/types';
import { Boundary } from '../controls/Boundary';
import { EventHover } from '../controls/EventHover';
import { useTooltip } from '../controls/Tooltip';
import { Passage } from '../search/Passage';
import { useInspector, useView } from '../state/hooks';
import { CallCard, StepCard } from './Card';
import { Marker } from './Marker';
import { Message } from './Message';
import { Fold } from './NestedRows';
import { RoundHeading } from './RoundHeading';
import { RowContext } from './row-context';
import { RowActions } from './RowActions';

/** Deeper rows would have no room left. */
const MAX_INDENT = 6;

interface Props {
  row: Row;
  index: number;
  total: number;
  isTabStop: boolean;
  showModels: boolean;
}

function nameOf(row: Row): string {
  if (row.kind !== 'call') return oneLine(row.label);
  const duration = row.durationMs === null ? '' : `, ${formatDuration(row.durationMs)}`;
  return `${oneLine(`${row.name} ${row.headline}`)}, ${CALL_STATUS_WORDS[row.status]}${duration}`;
}

/** What every row shares: selection, focus, indentation, the actions and the timing hover. */
export const EventRow = memo(function EventRow({ row, index, total, isTabStop, showModels }: Props): ReactNode {
  const inspector = useInspector();
  const selected = useView((view) => view.selected === row.id);
  const [hovered, setHovered] = useState(false);
  const tooltip = useTooltip(<EventHover id={row.id} />);
  const isTimed = row.kind === 'call' || row.kind === 'step' || row.kind === 'round';
  const leftWithPage = useRef(false);

  function onFocus(event: FocusEvent): void {
    // The focus that comes back with the page must not undo a selection made elsewhere meanwhile.
    if (leftWithPage.current) {
      leftWithPage.current = false;
      return;
    }
    inspector.select(row.id);
    if (isTimed) tooltip.focus.onFocus(event);
  }

  function onBlur(event: FocusEvent): void {
    leftWithPage.current = document.activeElement === event.target;
    tooltip.focus.onBlur();
  }

  return (
    <article
      className={`row row-${row.kind}`}
      style={{ '--depth': Math.min(row.depth, MAX_INDENT) } as CSSProperties}
      data-event-id={row.id}
      data-abandoned={row.abandoned || undefined}
      aria-label={nameOf(row)}
      aria-current={selected || undefined}
      aria-posinset={index + 1}
      aria-setsize={total}
      tabIndex={isTabStop ? 0 : -1}
      onFocus={onFocus}
      onBlur={onBlur}
      onPointerDown={() => inspector.select(row.id)}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <div className="row-content">
        <Boundary what="This event" retryOn={row} waysOut={<RowActions row={row} />}>
          <RowContext value={{ active: selected || hovered, hover: isTimed ? tooltip.pointer : undefined }}>
            <Content row={row} showModels={showModels} />
          </RowContext>
          <Passage id={row.id} />
        </Boundary>
      </div>
    </article>
  );
});

function Content({ row, showModels }: { row: Row; showModels: boolean }): ReactNode {
  switch (row.kind) {
    case 'call':
      return <CallCard row={row} />;
    case 'round':
      return <RoundHeading row={row} showModel={showModels} />;
    case 'fold':
      return <Fold row={row} />;
    case 'step':
    case 'result':
      return <StepCard row={row} />;
    case 'marker':
    case 'note':
      return <Marker row={row} />;
    case 'user':
    case 'text':
    case 'reasoning':
      return <Message row={row} kind={row.kind} />;
  }
}
