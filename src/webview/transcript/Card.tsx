import './Card.css';
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { formatDuration } from '../../core/display/units';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import { type CallStatus, isFailure } from '../../core/model/values';
import type { CallRow, ProseRow, Timed } from '../../core/views/types';
import { CardBody, Output } from '../cards/CardBody';
import { CALL_STATUS_TONES, Icon, OutcomeIcon } from '../controls/Icon';
import { Tag } from '../controls/Tag';

import { EventFindings } from '../findings/EventFindings';
import { LongProse } from '../text/LongText';
import { NestedRows, SubAgent } from './NestedRows';
import { Opener, Qualifiers, RowLine, useOpening } from './RowLine';

const NO_OUTPUT: Partial<Record<CallStatus, string>> = {
  pending: 'No result yet.',
  unanswered: 'The trace holds no result for this call.',
  'not-run': 'This call was not run.',
};

export function CallCard({ row }: { row: CallRow }): ReactNode {
  const opening = useOpening(row);
  const { status } = row;
  const isPath = ['read', 'write', 'edit', 'patch'].includes(row.toolKind);
  return (
    <div className={isFailure(status) ? 'card card-failed' : 'card'}>
      <RowLine row={row} end={<Timing timed={row} weight={row.weight} isWait={row.isWait} />}>
        <Opener {...opening}>
          <OutcomeIcon status={status} />
          <span className="row-label ellipsis">{oneLine(row.name)}</span>{' '}
          <span className={`card-headline ellipsis tool-${row.toolKind}${isPath ? ' ellipsis-start' : ''}`}>
            <bdi dir="ltr">{oneLine(row.headline, 300)}</bdi>
          </span>{' '}
          {status !== 'ok' && status !== 'unknown' && (
            <Tag text={CALL_STATUS_WORDS[status]} tone={CALL_STATUS_TONES[status]} />
          )}
          <Qualifiers row={row} />
        </Opener>
      </RowLine>
      <EventFindings row={row} />
      {opening.open && (
        <CardBody
          id={row.id}
          headline={row.headline}
          outputLabel={status === 'error' ? 'Error' : row.toolKind === 'shell' ? 'Output' : 'Result'}
          noOutput={NO_OUTPUT[status]}
        />
      )}
      {row.subAgent ? <SubAgent row={row} agent={row.subAgent} /> : <NestedRows row={row} />}
    </div>
  );
}

/** A step that is no tool call, or a result that no call claims. */
export function StepCard({ row }: { row: ProseRow }): ReactNode {
  const opening = useOpening(row);
  const { id, text } = row;
  const isResult = row.kind === 'result';
  return (
    <div className="card card-step">
      <RowLine row={row} end={<Timing timed={row} weight={null} />}>
        <Opener {...opening}>
          <Icon name={isResult ? 'reply' : 'circle-small-filled'} tone="muted" />
          <span className="row-label ellipsis">{oneLine(row.label)}</span> <Qualifiers row={row} />
        </Opener>
      </RowLine>
      {!opening.open && text && <p className="step-preview">{oneLine(text.head, 400)}</p>}
      <EventFindings row={row} />
      {opening.open && text && (
        <div className="card-body">
          <div>
            {isResult ? (
              <Output id={id} part="body" excerpt={text} />
            ) : (
              <LongProse id={id} part="body" excerpt={text} lines={20} />
            )}
          </div>
        </div>
      )}
      {opening.open && row.hasSections && <CardBody id={id} />}
      <NestedRows row={row} />
    </div>
  );
}

/** The bar is hollow where the time lies between two timestamps, and so may hold a wait. */
function Timing({
  timed: { durationMs, basis },
  weight,
  isWait,
}: {
  timed: Timed;
  weight: number | null;
  isWait?: boolean;
}): ReactNode {
  return (
    <span className="timing">
      {isWait && <span className="muted">waited </span>}
      {weight !== null && durationMs !== null && (
        <span className="timing-track">
          <span className={`timing-bar timing-${basis}`} style={{ width: `${weight * 100}%` }} />
        </span>
      )}
      <span className={durationMs === null ? 'timing-text muted' : 'timing-text'}>{formatDuration(durationMs)}</span>
    </span>
  );
}
