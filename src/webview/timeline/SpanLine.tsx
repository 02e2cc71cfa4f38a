import type { ReactNode } from 'react';
import { formatDuration, NOT_RECORDED } from '../../core/display/units';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import type { SpanRow } from '../../core/views/timeline/types';
import { percent } from '../charts/marks';
import { Icon, OutcomeIcon } from '../controls/Icon';
import { Tag } from '../controls/Tag';
import { fillOf, FLAG_LOOKS, KIND_ICONS } from './looks';

/** Deeper rows would leave no room for their names. */
const MAX_INDENT = 5;

/** In shares of the track. */
export type BarPlace = { left: number; width: number } | null;

function isWork({ kind, durationMs }: SpanRow): boolean {
  return kind === 'compaction' ? durationMs !== null : kind !== 'prompt' && kind !== 'other';
}

export function nameOf(row: SpanRow): string {
  const { label, detail, status, flag, durationMs } = row;
  const words = new Set([
    `${label} ${detail}`.trim(),
    status && CALL_STATUS_WORDS[status],
    flag && FLAG_LOOKS[flag].words,
    row.kind === 'wait' && 'waiting for the person',
    isWork(row) && (durationMs === null ? `duration ${NOT_RECORDED}` : formatDuration(durationMs)),
  ]);
  return [...words].filter(Boolean).join(', ');
}

/** The cells of one row of the waterfall. */
export function SpanLine({ row, place }: { row: SpanRow; place: BarPlace }): ReactNode {
  const { kind, label, detail, badge, status, flag, depth, durationMs } = row;
  const look = flag && FLAG_LOOKS[flag];
  const icon = flag === 'failed' && look ? look : { icon: KIND_ICONS[kind], tone: 'muted' as const };
  return (
    <>
      <div className="span-name" style={{ paddingLeft: `calc(${Math.min(depth, MAX_INDENT)} * var(--indent))` }}>
        {status ? <OutcomeIcon status={status} /> : <Icon name={icon.icon} tone={icon.tone} />}
        {look && flag !== 'failed' && <Icon name={look.icon} tone={look.tone} />}
        <span className="ellipsis">
          <span className="span-label">{label}</span> <span className="muted">{detail}</span>
        </span>
      </div>
      <div className="timeline-track">
        {place && durationMs !== null && (
          <div
            className={`span-bar ${fillOf(kind, flag)}`}
            style={{ left: percent(place.left), width: percent(place.width) }}
          />
        )}
        {place && durationMs === null && (
          <div className={`span-instant ${fillOf(kind, flag)}`} style={{ left: percent(place.left) }} />
        )}
        {!place && badge && <Tag text={badge} />}
      </div>
      <span className="span-duration muted">
        {durationMs !== null ? formatDuration(durationMs) : isWork(row) && '–'}
      </span>
    </>
  );
}
