import './Header.css';
import type { ReactNode } from 'react';
import { dotted, oneLine } from '../../core/display/text';
import { READING_WORDS } from '../../core/display/words';
import { isDoubtful } from '../../core/model/values';
import type { HeaderData } from '../../core/views/types';
import { StatusIcon } from '../controls/Icon';
import { Tag } from '../controls/Tag';
import { useInspector, useIsLoading, useStore } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { IconButton } from '../toolkit';
import { RunPicker } from './RunPicker';
import { statsOf } from './stats';
import { Totals } from './Totals';

export function Header({ header: { title: named, summary, runs } }: { header: HeaderData }): ReactNode {
  const inspector = useInspector();
  const fileName = useStore(inspector.trace, (trace) => trace.fileName);
  const growing = useStore(inspector.trace, (trace) => trace.state?.growing);
  const cost = useQuery('cost', useIsLoading() ? null : {}, { paced: true });
  const models = summary.models.join(', ');
  const title = oneLine(named ?? (models || fileName), 300);
  const about = oneLine(dotted(summary.formatLabel, named !== null && models), 300);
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
              <StatusIcon status={status} />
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
          <span className="muted ellipsis" title={about}>
            {about}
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
      <Totals stats={statsOf(summary, runs.shown, cost)} />
    </header>
  );
}
