import './Header.css';
import type { ReactNode } from 'react';
import { inert, oneLine } from '../../core/display/text';
import { NOT_RECORDED } from '../../core/display/units';
import { READING_WORDS } from '../../core/display/words';
import { isDoubtful, type TraceStatus } from '../../core/model/values';
import type { HeaderData } from '../../core/views/types';
import { Facts } from '../controls/Facts';
import { Icon, type Tone } from '../controls/Icon';
import { Tag } from '../controls/Tag';
import { useTooltip } from '../controls/Tooltip';
import { useInspector, useStore } from '../state/hooks';
import { IconButton } from '../toolkit';
import { RunPicker } from './RunPicker';
import { statsOf, type Stat } from './stats';

const STATUSES: Record<Exclude<TraceStatus, 'unknown'>, { icon: string; tone: Tone }> = {
  running: { icon: 'play-circle', tone: 'info' },
  completed: { icon: 'pass', tone: 'good' },
  failed: { icon: 'error', tone: 'bad' },
  interrupted: { icon: 'stop-circle', tone: 'warn' },
};

export function Header({ header: { summary, runs } }: { header: HeaderData }): ReactNode {
  const inspector = useInspector();
  const fileName = useStore(inspector.trace, (trace) => trace.fileName);
  const growing = useStore(inspector.trace, (trace) => trace.state?.growing);
  const models = summary.models.join(', ');
  const title = oneLine(summary.title ?? (models || fileName), 300);
  const { status } = summary;
  const reading = READING_WORDS[summary.reading];

  return (
    <header className="header">
      <div className="header-top">
        <h1 className="ellipsis" title={title}>
          {title}
        </h1>
        <p className="header-about">
          {status !== 'unknown' && (
            <span className="header-status">
              <Icon name={STATUSES[status].icon} tone={STATUSES[status].tone} />
              {status}
            </span>
          )}
          {growing && <Tag text="live" tone="good" />}
          {reading && (
            <span className="header-reading" title={reading.meaning}>
              <Tag text={reading.tag} tone={isDoubtful(summary.reading) ? 'warn' : undefined} />
            </span>
          )}
          {summary.damaged && <Tag text="damaged file" tone="bad" />}
          <span className="muted ellipsis">
            {oneLine([summary.title !== null && models, summary.formatLabel].filter(Boolean).join(' · '))}
          </span>
        </p>
        {runs.total > 1 && <RunPicker {...runs} />}
        <IconButton
          icon="json"
          label="Show source"
          showLabel
          onClick={() => inspector.act({ name: 'showSource', id: null })}
        />
      </div>
      <ul className="stats plain-list" aria-label="Totals">
        {statsOf(summary, runs.shown).map((stat) => (
          <Figure key={stat.label} stat={stat} />
        ))}
      </ul>
    </header>
  );
}

function Figure({ stat }: { stat: Stat }): ReactNode {
  const tooltip = useTooltip(
    <>
      <Facts facts={stat.facts ?? []} />
      {stat.notes.map((note, index) => (
        <p key={index}>{inert(note)}</p>
      ))}
    </>,
  );
  return (
    <li className="stat" tabIndex={0} {...tooltip.pointer} {...tooltip.focus}>
      <span className="stat-label">{stat.label}</span>{' '}
      <span>
        <span className={stat.value === null ? 'muted' : 'stat-value'}>{stat.value ?? NOT_RECORDED}</span>
        {stat.aside && <span className="aside"> ({stat.aside})</span>}
      </span>
    </li>
  );
}
