import type { ReactNode } from 'react';
import { plural } from '../../core/display/units';
import type { RunTotals } from '../../protocol/runs';
import { EmptyState } from '../controls/Notice';
import { Button, Spinner } from '../toolkit';
import { useRuns, useRunsView, useStatus } from './runs';
import { NO_FILTER, NO_QUESTION, questionsAsked } from './view';

function reasonFor(allRuns: number, isStopped: boolean): string {
  if (allRuns > 0) return `No match among the ${plural(allRuns, 'run')}${isStopped ? ' read so far' : ''}.`;
  return isStopped ? 'No run has been read.' : 'No agent runs were found here.';
}

/** Says why there is nothing to show, and offers the ways to more. */
export function NoRuns({ totals }: { totals: RunTotals | undefined }): ReactNode {
  const runs = useRuns();
  const phase = useStatus((status) => status.phase);
  const offersAgentFolders = useStatus((status) => status.about?.offersAgentFolders);
  const isAsked = useRunsView(questionsAsked) > 0;
  if (phase === 'reading' || !totals) {
    return (
      <EmptyState message="Looking for runs…">
        <Spinner label="Reading" />
      </EmptyState>
    );
  }
  const isFiltered = totals.allRuns > 0 || isAsked;
  function showAll(): void {
    runs.filter(NO_FILTER);
    runs.ask(NO_QUESTION);
  }
  return (
    <EmptyState icon={isFiltered ? 'filter' : 'search'} message={reasonFor(totals.allRuns, phase === 'stopped')}>
      {isFiltered && <Button label="Show all runs" onClick={showAll} />}
      {offersAgentFolders && (
        <Button primary label="Add agents' log folders" onClick={() => void runs.addAgentFolders()} />
      )}
    </EmptyState>
  );
}
