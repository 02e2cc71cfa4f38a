import '../usage/Usage.css';
import './Context.css';
import { useRef, type ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { formatShare, plural } from '../../core/display/units';
import type { Measure } from '../../core/views/context/subject';
import type { Part, Profile } from '../../core/views/context/types';
import { estimateText, PART_WORDS } from '../../core/views/context/words';
import { useChartRoom } from '../charts/room';
import { SelectionBar } from '../charts/SelectionBar';
import { useKeptScroll } from '../charts/use-kept-scroll';
import { EmptyState, InlineError } from '../controls/Notice';
import { useInspector, useIsLoading, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { Dropdown, Spinner } from '../toolkit';
import { LargestTable, MissTable } from './ContextTables';
import { FillChart } from './FillChart';
import { Flame } from './Flame';
import { amountOf } from './flame-layout';

const LISTED_ROWS = 50;
const MEASURES = [
  { by: 'tokens', label: 'Tokens' },
  { by: 'cost', label: 'Dollars' },
] as const;

export function Context(): ReactNode {
  const [agent, by] = [useView((view) => view.context.agent), useView((view) => view.context.by)];
  // Half a trace would be profiled anew at each step of its loading.
  const loading = useIsLoading();
  const { data: profile, error } = useQuery('profile', loading ? null : { agent, by, limit: LISTED_ROWS }, {
    keepPrevious: true,
  });
  if (!profile && error !== null) return <EmptyState icon="warning" message={error} />;
  if (!profile)
    return (
      <EmptyState message={loading ? 'Reading the trace…' : 'Measuring the context…'}>
        <Spinner label="Working" />
      </EmptyState>
    );
  if (profile.unavailable === null) return <Report profile={profile} />;
  if (profile.cacheMisses.length === 0) return <EmptyState icon="flame" message={profile.unavailable} />;
  return (
    <div className="usage">
      <p role="status">{profile.unavailable}</p>
      <MissTable profile={profile} />
    </div>
  );
}

function Report({ profile }: { profile: Profile }): ReactNode {
  const inspector = useInspector();
  const { agent, agents, promptTokens, rounds, estimatedCostUsd, costIsLowerBound, peak } = profile;
  const zoom = useView(({ context }) => context.zoom);
  const by = useView(({ context }) => (estimatedCostUsd ? context.by : 'tokens'));
  const charts = useRef<HTMLElement>(null);
  const { pixels, columns } = useChartRoom(charts);
  const flame = useQuery('contextFlame', { agent, by, zoom }, { keepPrevious: true });
  const fill = useQuery('contextFill', columns ? { agent, columns } : null, { keepPrevious: true });
  const page = useKeptScroll('context', flame.data !== undefined && fill.data !== undefined);
  const [error, cost] = [flame.error ?? fill.error, estimateText(estimatedCostUsd, costIsLowerBound)];

  return (
    <>
      <div className="usage" {...page}>
        <section>
          <div className="context-head">
            <h2>
              <strong>{plural(promptTokens ?? 0, 'input token')}</strong> in {plural(rounds, 'round')}
              {cost && (
                <>
                  , for <strong>{cost}</strong>
                </>
              )}
            </h2>
            {(agents.length > 1 || agent > 0) && (
              <Dropdown
                label="Whose context to profile"
                value={String(agent)}
                options={agents.map(({ number, name }) => ({ value: String(number), label: oneLine(name, 48) }))}
                onChange={(value) => inspector.updatePart('context', { agent: Number(value), zoom: [] })}
              />
            )}
            {Boolean(estimatedCostUsd) && (
              <div className="segmented" role="group" aria-label="Measure in">
                {MEASURES.map((measure) => (
                  <button
                    key={measure.by}
                    type="button"
                    aria-pressed={measure.by === by}
                    onClick={() => inspector.updatePart('context', { by: measure.by })}
                  >
                    {measure.label}
                  </button>
                ))}
              </div>
            )}
          </div>
          <p className="aside">
            Whatever enters the context is paid for again in every later round. Each round’s growth is recorded; its
            split among events is an estimate.
          </p>
          {error !== null && <InlineError message={error} />}
          {flame.data && (
            <Flame root={flame.data} by={by} onZoom={(to) => inspector.updatePart('context', { zoom: to })} />
          )}
          <KindLegend kinds={profile.kinds} by={by} />
        </section>
        <section ref={charts} className="context-fill">
          {fill.data?.length && peak ? <FillChart columns={fill.data} peak={peak} pixels={pixels} /> : null}
        </section>
        <MissTable profile={profile} />
        <LargestTable profile={profile} by={by} />
        <section>
          <h2 className="caption">How this is measured</h2>
          <p className="aside">{profile.notes.join(' ')}</p>
        </section>
      </div>
      <SelectionBar hint="Click a kind or a tool to zoom in. Double-click an event to open it." />
    </>
  );
}

function KindLegend({ kinds, by }: { kinds: Part[]; by: Measure }): ReactNode {
  const total = kinds.reduce((sum, kind) => sum + amountOf(kind, by), 0);
  return (
    <ul className="legend plain-list" aria-label="Shares by kind">
      {kinds
        .toSorted((a, b) => amountOf(b, by) - amountOf(a, by))
        .map((part) => (
          <li key={part.kind}>
            <span className={`swatch fill-part-${part.kind}`} /> {PART_WORDS[part.kind]}{' '}
            <span className="muted">{formatShare(amountOf(part, by) / total)}</span>
          </li>
        ))}
    </ul>
  );
}
