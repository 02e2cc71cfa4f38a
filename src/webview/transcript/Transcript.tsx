import './Transcript.css';
import { Fragment, useEffect, useState, type ReactNode } from 'react';
import { formatCount, plural } from '../../core/display/units';
import { EmptyState, InlineError } from '../controls/Notice';
import { Filters } from '../filters/Filters';
import { Prompts } from '../filters/Prompts';
import { Glance } from '../glance/Glance';
import { SearchBar } from '../search/SearchBar';
import { useInspector, useIsLoading, useStore, useView } from '../state/hooks';
import type { TabProps } from '../tab';
import { Button, IconButton } from '../toolkit';
import { RowFeed } from './row-feed';
import { WINDOW_ROWS } from './row-window';
import { RowList } from './RowList';
import { Ruler } from './Ruler';

/** A shorter list is soon scrolled through. */
const RULER_ROWS = 30;

export function Transcript({ header: { summary } }: TabProps): ReactNode {
  return (
    <Fragment key={summary.traceId}>
      <Glance summary={summary} />
      <Rows showModels={summary.models.length > 1} />
    </Fragment>
  );
}

function Rows({ showModels }: { showModels: boolean }): ReactNode {
  const inspector = useInspector();
  const [feed] = useState(() => new RowFeed(inspector));
  useEffect(() => feed.start(), [feed]);
  const { total, unseen, error } = useStore(feed, (listing) => listing);
  const failed = useStore(inspector.trace, (trace) => Boolean(trace.state?.failure));

  return (
    <>
      <Prompts />
      <Filters shown={total} />
      <SearchBar />
      {error !== null && !failed && <InlineError message={error} />}
      {total ? (
        <div className="transcript">
          <RowList feed={feed} total={total} showModels={showModels} />
          {total >= RULER_ROWS && <Ruler feed={feed} total={total} />}
        </div>
      ) : (
        <NoRows counted={total === 0} />
      )}
      {total !== null && unseen > 0 && (
        <div className="new-events" role="status">
          <Button
            primary
            icon="arrow-down"
            label={plural(unseen, 'new event')}
            onClick={() => feed.goTo({ index: total - 1, how: 'end' })}
          />
        </div>
      )}
      {total !== null && total > WINDOW_ROWS && <Scrubber feed={feed} total={total} />}
    </>
  );
}

function NoRows({ counted }: { counted: boolean }): ReactNode {
  const inspector = useInspector();
  const filtered = useView((view) => view.filter !== null);
  const loading = useIsLoading();
  if (loading) return <EmptyState message="Reading the trace…" />;
  if (!counted) return null;
  if (!filtered) return <EmptyState icon="inbox" message="This trace holds no events." />;
  return (
    <EmptyState icon="filter" message="No event matches the filter.">
      <Button label="Clear the filter" onClick={() => inspector.view.update({ filter: null })} />
    </EmptyState>
  );
}

/** The scroll bar spans only a window of a long trace. This spans all of it. */
function Scrubber({ feed, total }: { feed: RowFeed; total: number }): ReactNode {
  const position = useView((view) => view.position.index);
  const [dragged, setDragged] = useState<{ from: number; to: number } | null>(null);
  if (dragged && dragged.from !== position) setDragged(null);
  const index = dragged?.to ?? position;

  function moveTo(to: number): void {
    setDragged({ from: position, to });
    feed.goTo({ index: to, how: 'top' });
  }

  return (
    <div className="scrubber">
      <IconButton icon="fold-up" label="Go to the start" shortcut="Home" onClick={() => moveTo(0)} />
      <input
        type="range"
        aria-label="Position in the transcript"
        min={0}
        max={total - 1}
        value={index}
        onChange={(event) => moveTo(event.target.valueAsNumber)}
      />
      <IconButton
        icon="fold-down"
        label="Go to the end"
        shortcut="End"
        onClick={() => feed.goTo({ index: total - 1, how: 'end' })}
      />
      <span className="muted">
        Row {formatCount(index + 1)} of {formatCount(total)}
      </span>
    </div>
  );
}
