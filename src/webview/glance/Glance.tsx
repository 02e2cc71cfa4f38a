import './Glance.css';
import { type ReactNode, useState } from 'react';
import { formatCount } from '../../core/display/units';
import type { Summary } from '../../core/views/types';
import { Chevron, Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { useInspector, useIsLoading, useStore, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { briefOf, factsOf, type GlanceData, nothingWords, noticesIn, type Statement } from './statements';

/** From this many calls, a run can't be taken in by scrolling through it. */
const LONG_RUN_CALLS = 20;
/** While a file is read, only its size tells. */
const LONG_RUN_BYTES = 2 ** 20;
/** The most highlights that "more" lists. The ruler marks all. */
const MORE_HIGHLIGHTS = 100;

/** As it was when the file was opened, so that a run which grows doesn't push the transcript down. */
function useIsLongRun({ toolCalls }: Summary): boolean {
  const { trace } = useInspector();
  const bytes = useStore(trace, ({ state }) => state?.loading?.totalBytes ?? 0);
  const isGrowing = useStore(trace, ({ state }) => state?.growing);
  const [settled, settle] = useState<boolean>();
  const isLong = toolCalls >= LONG_RUN_CALLS || bytes >= LONG_RUN_BYTES;
  if (settled === undefined && (isLong || isGrowing)) settle(isLong);
  return settled ?? isLong;
}

/**
 * What happened, above the transcript. Its words come later than the first rows, so the height that it starts with
 * doesn't depend on them: one line for a short run, and a fixed few for a long one.
 */
export function Glance({ summary }: { summary: Summary }): ReactNode {
  const inspector = useInspector();
  const isLong = useIsLongRun(summary);
  const isOpen = useView((view) => view.isGlanceOpen) ?? isLong;
  const [limit, setLimit] = useState<number>();
  const isLoading = useIsLoading();
  const options = { paced: true, keepPrevious: true };
  const { data: overview, error } = useQuery('overview', isLoading ? null : { limit }, options);
  const worst = useQuery('findings', summary.status === 'failed' ? { offset: 0, limit: 1, order: 'severity' } : null);
  const data = overview && { ...overview, fault: worst.data?.findings.find(({ severity }) => severity === 'error') };

  return (
    <section
      className="strip glance"
      aria-label="At a glance"
      aria-busy={!data && error === null}
      data-open={isOpen}
      data-long={isLong}
    >
      <button
        type="button"
        className="glance-toggle"
        aria-expanded={isOpen}
        onClick={() => inspector.view.update({ isGlanceOpen: !isOpen })}
      >
        <Chevron open={isOpen} />
        At a glance
      </button>
      {!data ? (
        <p className="muted ellipsis">{error ?? 'Reading the run…'}</p>
      ) : briefOf(data).length === 0 ? (
        <p className="muted ellipsis">{nothingWords(data)}</p>
      ) : isOpen ? (
        <Open overview={data} onMore={limit ? null : () => setLimit(MORE_HIGHLIGHTS)} />
      ) : (
        <Folded overview={data} />
      )}
    </section>
  );
}

function Folded({ overview }: { overview: GlanceData }): ReactNode {
  const { view } = useInspector();
  const others = overview.highlightCount - (overview.fault ? 0 : 1);
  return (
    <div className="glance-brief">
      <Statements statements={briefOf(overview)} />
      {others > 0 && (
        <LinkButton onClick={() => view.update({ isGlanceOpen: true })}>{formatCount(others)} more</LinkButton>
      )}
    </div>
  );
}

function Open({ overview, onMore }: { overview: GlanceData; onMore: (() => void) | null }): ReactNode {
  const others = overview.highlightCount - overview.highlights.length;
  const notices = noticesIn(overview);
  return (
    <div className="glance-body">
      <Statements className="glance-facts" statements={factsOf(overview)} />
      {notices.length > 0 && (
        <div className="glance-highlights">
          <Statements statements={notices} />
          {others > 0 && onMore && <LinkButton onClick={onMore}>{formatCount(others)} more</LinkButton>}
        </div>
      )}
    </div>
  );
}

function Statements({ statements, className = '' }: { statements: Statement[]; className?: string }): ReactNode {
  const inspector = useInspector();
  return (
    <ul className={`plain-list ${className}`} data-count={statements.length}>
      {statements.map(({ label, text, target, findingKey, icon, tone }, index) => (
        <li key={index}>
          <button
            type="button"
            className="glance-statement"
            title={text}
            onClick={() =>
              target === 'files' ? inspector.view.update({ tab: 'files' }) : inspector.reveal(target, { findingKey })
            }
          >
            {label && <span className="glance-label muted">{label}</span>}{' '}
            {icon ? <Icon name={icon} tone={tone} /> : <span className="glance-diamond" />}
            <span className="glance-text">{text}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
