import './RoundHeading.css';
import type { ReactNode } from 'react';
import { dotted, oneLine } from '../../core/display/text';
import type { RoundStatus } from '../../core/model/values';
import type { RoundRow } from '../../core/views/types';
import { roundFigures } from '../../core/views/words';
import type { Tone } from '../controls/Icon';
import { Tag } from '../controls/Tag';
import { EventFindings } from '../findings/EventFindings';
import { NestedRows } from './NestedRows';
import { Qualifiers, RowLine } from './RowLine';

const STATUS_TAGS: Record<Exclude<RoundStatus, 'completed'>, { text: string; tone: Tone }> = {
  open: { text: 'unfinished', tone: 'muted' },
  failed: { text: 'failed', tone: 'bad' },
  retried: { text: 'retried', tone: 'warn' },
  interrupted: { text: 'interrupted', tone: 'warn' },
  'cut-off': { text: 'cut off', tone: 'warn' },
};

export function RoundHeading({ row, showModel }: { row: RoundRow; showModel: boolean }): ReactNode {
  const { status } = row;
  const figures = dotted(...roundFigures(row, row.cost), showModel && row.model);
  return (
    <>
      <RowLine row={row}>
        <h2 className="row-label ellipsis">{oneLine(row.label)}</h2>
        {figures && <span className="muted ellipsis">{oneLine(figures)}</span>}
        {status !== 'completed' && <Tag {...STATUS_TAGS[status]} />}
        <Qualifiers row={row} />
        <span className="round-rule" />
      </RowLine>
      <EventFindings row={row} />
      <NestedRows row={row} />
    </>
  );
}
