import './RunsPage.css';
import type { ReactNode } from 'react';
import { formatCount } from '../../core/display/units';
import { Boundary } from '../controls/Boundary';
import { InlineError } from '../controls/Notice';
import { tabElementId, TabList } from '../controls/TabList';
import { ToolButton } from '../controls/ToolButton';
import { Dropdown } from '../toolkit';
import { Failures } from './Failures';
import { FilterBar } from './FilterBar';
import { NoRuns } from './NoRuns';
import { PickBar } from './PickBar';
import { RunPlot } from './RunPlot';
import { useRuns, useRunsView, useStatus } from './runs';
import { RunsHeader } from './RunsHeader';
import { RunTable } from './RunTable';
import { Skipped } from './Skipped';
import { useLatest } from './use-latest';
import type { TabId } from './view';

const GROUPINGS = (['none', 'model', 'task', 'folder', 'day'] as const).map((value) => ({
  value,
  label: value === 'none' ? 'Not grouped' : `By ${value}`,
}));

export function RunsPage(): ReactNode {
  const about = useStatus((status) => status.about);
  const error = useStatus((status) => status.error);
  // Until the host has said what the page is about, its first filter is not known.
  return about ? <Page /> : <div role="alert">{error !== null && <InlineError message={error} />}</div>;
}

function Page(): ReactNode {
  const runs = useRuns();
  const { filter, groupBy } = useRunsView((view) => view.listing);
  const savedTab = useRunsView((view) => view.tab);
  const showsPlot = useRunsView((view) => view.showsPlot);
  const error = useStatus((status) => status.error);
  const totals = useLatest('totals', filter);
  const skipped = totals?.skipped ?? 0;
  const tabs: { id: TabId; label: string }[] = [
    { id: 'runs', label: 'Runs' },
    { id: 'failures', label: 'What fails' },
    ...(skipped > 0 ? [{ id: 'skipped' as const, label: `Not read (${formatCount(skipped)})` }] : []),
  ];
  const tab = savedTab === 'skipped' && skipped === 0 ? 'runs' : savedTab;

  function panel(): ReactNode {
    if (tab === 'skipped') return <Skipped />;
    if (!totals?.runs) return <NoRuns totals={totals} />;
    if (tab === 'failures') return <Failures />;
    return (
      <>
        {showsPlot && <RunPlot runs={totals.runs} />}
        <RunTable hasScores={totals.spreads.score !== null} />
        <PickBar />
      </>
    );
  }

  return (
    <main className="runs-page">
      <RunsHeader totals={totals} />
      <FilterBar isSinceValid={totals?.isSinceValid ?? true} />
      <div role="alert">{error !== null && <InlineError message={error} />}</div>
      <nav className="toolbar" aria-label="Views">
        <TabList tabs={tabs} current={tab} onSelect={(id) => runs.view.update({ tab: id })} />
        {tab === 'runs' && (
          <>
            <Dropdown label="Group" value={groupBy} options={GROUPINGS} onChange={(by) => runs.list({ groupBy: by })} />
            <ToolButton
              icon="graph-scatter"
              label="Plot cost against time"
              pressed={showsPlot}
              onClick={() => runs.view.update({ showsPlot: !showsPlot })}
            />
          </>
        )}
      </nav>
      <div role="tabpanel" aria-labelledby={tabElementId(tab)} className="runs-panel">
        <Boundary what="This view" retryOn={tab}>
          {panel()}
        </Boundary>
      </div>
    </main>
  );
}
