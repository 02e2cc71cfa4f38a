import './Message.css';
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { formatDuration } from '../../core/display/units';
import type { ProseRow } from '../../core/views/types';
import { CardBody } from '../cards/CardBody';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { EventFindings } from '../findings/EventFindings';
import { useToggle } from '../state/hooks';
import { Fragments, FragmentsButton } from '../text/Fragments';
import { Images } from '../text/Images';
import { LongProse } from '../text/LongText';
import { NestedRows } from './NestedRows';
import { Opener, Qualifiers, RowLine, useOpening } from './RowLine';

/** A prompt is known to the reader and an answer is what they came for, so they get more or less room. */
const LOOKS = {
  user: { icon: 'account', lines: 7 },
  reasoning: { icon: 'lightbulb', lines: 16 },
  text: { icon: 'sparkle', lines: 60 },
};

/** What the person typed, what the model thought, or what it answered. */
export function Message({ row, kind }: { row: ProseRow; kind: keyof typeof LOOKS }): ReactNode {
  const { id, text, sealed } = row;
  const opening = useOpening(row);
  const [fragmentsShown, showFragments] = useToggle(id, 'fragments');
  const [detailShown, showDetail] = useToggle(id, 'detail');
  const { icon, lines } = LOOKS[kind];

  function toggleFragments(): void {
    showFragments(!(fragmentsShown && opening.open));
    if (!opening.open) opening.toggle?.();
  }

  return (
    <div className={`message message-${kind}`}>
      <RowLine row={row}>
        <Opener {...opening}>
          <Icon name={sealed && !text ? 'lock' : icon} />
          <span className="message-label ellipsis">{oneLine(row.label)}</span>
        </Opener>
        {row.durationMs !== null && <span className="aside message-aside">{formatDuration(row.durationMs)}</span>}
        <Qualifiers row={row} />
        <FragmentsButton count={row.fragments} shown={fragmentsShown && opening.open} onToggle={toggleFragments} />
        {sealed && (
          <span className="aside message-aside ellipsis">
            {oneLine(sealed)}
            {text ? ' in part' : ': the trace holds no readable text'}
          </span>
        )}
        {!sealed && !text && <span className="aside message-aside">no text</span>}
        {!opening.open && text && <span className="message-preview muted ellipsis">{oneLine(text.head, 300)}</span>}
      </RowLine>
      <EventFindings row={row} />
      {opening.open && (
        <div className="message-body">
          {fragmentsShown ? (
            <Fragments id={id} />
          ) : (
            text && <LongProse id={id} part="body" excerpt={text} lines={lines} isTyped={kind === 'user'} />
          )}
          <Images id={id} part="body" count={text?.images ?? 0} />
          {row.hasSections && (
            <p className="more-or-less">
              <LinkButton expanded={detailShown} onClick={() => showDetail(!detailShown)}>
                {detailShown ? 'Hide details' : 'Show details'}
              </LinkButton>
            </p>
          )}
          {row.hasSections && detailShown && <CardBody id={id} />}
        </div>
      )}
      <NestedRows row={row} />
    </div>
  );
}
