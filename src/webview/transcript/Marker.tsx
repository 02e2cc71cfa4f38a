import './Marker.css';
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { formatDuration } from '../../core/display/units';
import type { MarkerType } from '../../core/model/values';
import type { ProseRow } from '../../core/views/types';
import { CardBody, Output } from '../cards/CardBody';
import { Icon, type Tone } from '../controls/Icon';
import { EventFindings } from '../findings/EventFindings';
import { Images } from '../text/Images';
import { LongProse } from '../text/LongText';
import { NestedRows } from './NestedRows';
import { Opener, Qualifiers, RowLine, useOpening } from './RowLine';

interface Look {
  icon: string;
  tone: Tone;
  /** A `break` divides the conversation, an `alert` is something gone wrong, and an `aside` is neither. */
  shape: 'aside' | 'break' | 'alert';
}

const LOOKS: Record<MarkerType | 'note', Look> = {
  system: { icon: 'gear', tone: 'muted', shape: 'aside' },
  command: { icon: 'terminal', tone: 'info', shape: 'aside' },
  notification: { icon: 'bell', tone: 'info', shape: 'aside' },
  info: { icon: 'info', tone: 'muted', shape: 'aside' },
  note: { icon: 'note', tone: 'muted', shape: 'aside' },
  compaction: { icon: 'fold', tone: 'info', shape: 'break' },
  'model-change': { icon: 'arrow-swap', tone: 'info', shape: 'break' },
  rewind: { icon: 'discard', tone: 'info', shape: 'break' },
  interruption: { icon: 'stop-circle', tone: 'warn', shape: 'alert' },
  refusal: { icon: 'circle-slash', tone: 'warn', shape: 'alert' },
  error: { icon: 'error', tone: 'bad', shape: 'alert' },
  damage: { icon: 'bracket-error', tone: 'bad', shape: 'alert' },
};

/** Something that happened to the conversation, or a note of bookkeeping. */
export function Marker({ row }: { row: ProseRow }): ReactNode {
  const { id, text } = row;
  const opening = useOpening(row);
  const { icon, tone, shape } = LOOKS[row.marker ?? 'note'];
  return (
    <div className={`marker marker-${shape} marker-${tone}`}>
      <RowLine row={row}>
        <Opener {...opening}>
          <Icon name={icon} tone={tone} />
          <span className="row-label ellipsis">{oneLine(row.label, 300)}</span> <Qualifiers row={row} />
          {row.durationMs !== null && <span className="marker-duration">{formatDuration(row.durationMs)}</span>}{' '}
          {!opening.open && text && <span className="marker-preview ellipsis">{oneLine(text.head, 300)}</span>}
        </Opener>
      </RowLine>
      <EventFindings row={row} />
      {opening.open && (
        <div className="marker-body">
          {text && row.isProse && (
            <>
              <LongProse id={id} part="body" excerpt={text} lines={16} />
              <Images id={id} part="body" count={text.images} />
            </>
          )}
          {text && !row.isProse && <Output id={id} part="body" excerpt={text} />}
          {row.hasSections && <CardBody id={id} />}
        </div>
      )}
      <NestedRows row={row} />
    </div>
  );
}
