import './App.css';
import type { ReactNode } from 'react';
import { oneLine } from '../core/display/text';
import { formatBytes } from '../core/display/units';
import { READING_WORDS } from '../core/display/words';
import type { HeaderData } from '../core/views/types';
import { Boundary } from './controls/Boundary';
import { Icon } from './controls/Icon';
import { EmptyState } from './controls/Notice';
import { isFindKey, usePageKey } from './controls/page-keys';
import { Header } from './header/Header';
import { OpenPanel } from './header/Panels';
import { tabElementId } from './controls/TabList';
import { Toolbar } from './header/Toolbar';
import { useInspector, useIsLoading, useStore, useView } from './state/hooks';
import { useQuery } from './state/use-query';
import { TABS } from './tabs';
import { Button, Spinner } from './toolkit';

export function App(): ReactNode {
  const inspector = useInspector();
  const failure = useStore(inspector.trace, (trace) => trace.state?.failure ?? null);
  const loading = useIsLoading();
  const { data: header, error } = useQuery('header', {});
  const problem = failure ?? (loading ? null : error);

  return (
    <div className="app">
      <Progress />
      {header ? <Trace header={header} problem={problem} /> : <NoTrace problem={problem} />}
    </div>
  );
}

function NoTrace({ problem }: { problem: string | null }): ReactNode {
  const fileName = useStore(useInspector().trace, (trace) => trace.fileName);
  return (
    <main className="app-main" aria-label="Trace">
      <h1 className="visually-hidden">{oneLine(fileName) || 'Agent trace'}</h1>
      {problem === null ? (
        <EmptyState message="Reading the trace…">
          <Spinner label="Reading" />
        </EmptyState>
      ) : (
        <EmptyState icon="warning" message={problem}>
          <WaysOut />
        </EmptyState>
      )}
    </main>
  );
}

function Trace({ header, problem }: { header: HeaderData; problem: string | null }): ReactNode {
  const inspector = useInspector();
  const tab = useView((view) => TABS.find(({ id }) => id === view.tab) ?? TABS[0]);
  usePageKey(isFindKey, () => inspector.openSearch());
  return (
    <>
      <Header header={header} />
      <Toolbar header={header} current={tab} />
      <main className="app-main" aria-label="Trace">
        {problem !== null && (
          <div className="strip failure">
            <p role="alert">
              <Icon name="warning" tone="warn" /> {oneLine(problem, 600)}
            </p>
            <WaysOut />
          </div>
        )}
        {header.summary.reading === 'inferred' && <InferredNotice />}
        <OpenPanel header={header} />
        <div key={tab.id} className="app-main" role="tabpanel" aria-labelledby={tabElementId(tab.id)}>
          <Boundary what="This view" retryOn={header}>
            <tab.View header={header} />
          </Boundary>
        </div>
      </main>
    </>
  );
}

function InferredNotice(): ReactNode {
  const inspector = useInspector();
  return (
    <div className="strip inferred">
      <p>
        <Icon name="question" tone="muted" /> {READING_WORDS.inferred?.meaning} A mapping lets you correct it, and turns
        on every rule.
      </p>
      <Button label="Create a mapping" onClick={() => inspector.act({ name: 'createMapping' })} />
    </div>
  );
}

function WaysOut(): ReactNode {
  const inspector = useInspector();
  const isUnknown = useStore(inspector.trace, ({ state }) => Boolean(state?.failure && state.isUnknownFormat));
  return (
    <>
      {isUnknown && (
        <Button primary label="Create a mapping" onClick={() => inspector.act({ name: 'createMapping' })} />
      )}
      <Button primary={!isUnknown} label="Reload" onClick={() => inspector.act({ name: 'reload' })} />
      <Button label="Show source" onClick={() => inspector.act({ name: 'showSource', id: null })} />
    </>
  );
}

function Progress(): ReactNode {
  const loading = useStore(useInspector().trace, (trace) => trace.state?.loading);
  if (!loading) return null;
  const { doneBytes, totalBytes } = loading;
  const label = `Read ${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}`;
  return (
    <div className="progress">
      <progress aria-label="Reading the trace" value={doneBytes} max={Math.max(totalBytes, 1)} />
      <span>{label}; totals are not final</span>
    </div>
  );
}
