import './RunsPage.css';
import type { ReactNode } from 'react';
import { formatCount, plural } from '../../core/display/units';
import type { RunTotals } from '../../protocol/runs';
import { Boundary } from '../controls/Boundary';
import { LinkButton } from '../controls/LinkButton';
import { EmptyState, InlineError } from '../controls/Notice';
import { tabElementId, TabList } from '../controls/TabList';
import { ToolButton } from '../controls/ToolButton';
import { Button, Dropdown, Spinner } from '../toolkit';
import { Failures } from './Failures';
import { FilterBar } from './FilterBar';
import { PickBar } from './PickBar';
import { RunPlot } from './RunPlot';
import { useRuns, useRunsView, useStatus } from './runs';
import { RunsHeader } from './RunsHeader';
import { RunTable } from './RunTable';
import { Skipped } from './Skipped';
import { useLatest } from './use-latest';
import { NO_FILTER, NO_QUESTION, questionsAsked, type TabId } from './view';

const GROUPINGS = (['none', 'model', 'task', 'folder', 'day'] as const).map((value) => ({
  value,
  label: value === 'none' ? 'Not grouped' : `By ${value}`,
}));

export function RunsPage(): ReactNode {
  // Until the host has said what the page is about, its first filter is not known.
  return useStatus((status) => status.about !== null) && <Page />;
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
        <RunTable hasScores={totals.hasScores} />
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

function NoRuns({ totals }: { totals: RunTotals | undefined }): ReactNode {
  const runs = useRuns();
  const phase = useStatus((status) => status.phase);
  const offersAgentFolders = useStatus((status) => status.about?.offersAgentFolders);
  const isAsked = useRunsView(questionsAsked) > 0;
  if (phase === 'reading') {
    return (
      <EmptyState message="Looking for runs…">
        <Spinner label="Reading" />
      </EmptyState>
    );
  }
  const offer = offersAgentFolders && (
    <Button label="Add agents' log folders" onClick={() => void runs.addAgentFolders()} />
  );
  function clear(): void {
    runs.filter(NO_FILTER);
    runs.ask(NO_QUESTION);
  }
  if (totals?.allRuns || (isAsked && phase === 'stopped')) {
    const among = plural(totals?.allRuns ?? 0, 'run');
    return (
      <EmptyState icon="filter" message={`No match among the ${among}${phase === 'stopped' ? ' read so far' : ''}.`}>
        <Button label="Show all runs" onClick={clear} />
        {offer}
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon="search"
      message={phase === 'stopped' ? 'No run has been read.' : 'No agent runs were found here.'}
    >
      {totals && totals.skipped > 0 && (
        <LinkButton onClick={() => runs.view.update({ tab: 'skipped' })}>
          {plural(totals.skipped, 'file')} could not be read
        </LinkButton>
      )}
      {offer}
    </EmptyState>
  );
}
