import type { ReactNode } from 'react';
import type { Figure, Spread } from '../../core/runs/table/figures';
import { oneLine } from '../../core/display/text';
import { formatCount, NOT_RECORDED, plural } from '../../core/display/units';
import type { RunTotals } from '../../protocol/runs';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { useTooltip } from '../controls/Tooltip';
import { IconButton } from '../toolkit';
import { SpreadHover } from './hovers';
import { useRuns, useRunsView, useStatus } from './runs';
import { marked, totalOf } from './words';

export function RunsHeader({ totals }: { totals: RunTotals | undefined }): ReactNode {
  const runs = useRuns();
  const title = oneLine(useStatus((status) => status.about?.title) ?? '');
  return (
    <header className="runs-header">
      <div className="runs-title">
        <h1 className="ellipsis">{title}</h1>
        <Progress progress={totals?.progress} />
        <IconButton icon="refresh" label="Read again" onClick={() => void runs.read()} />
      </div>
      {totals && <Totals totals={totals} />}
    </header>
  );
}

function Progress({ progress }: { progress: RunTotals['progress'] | undefined }): ReactNode {
  const runs = useRuns();
  const phase = useStatus((status) => status.phase);
  const isAsked = useRunsView(({ question }) => Boolean(question.ran || question.text));
  const { read = 0, files = null } = progress ?? {};
  const sofar = files === null ? plural(read, 'file') : `${formatCount(read)} of ${plural(files, 'file')}`;
  return (
    <p className="runs-progress">
      {phase === 'reading' && (
        <>
          <progress aria-label="Reading the runs" max={files ?? undefined} value={read || undefined} />
          <span className="muted">{files === null ? 'Listing the files…' : sofar}</span>
          <LinkButton onClick={() => runs.stop()}>Stop</LinkButton>
        </>
      )}
      {phase === 'stopped' && (
        <>
          <Icon name="warning" tone="warn" />
          <span role="status">Stopped after {sofar}</span>
          <LinkButton onClick={() => void runs.read()}>{isAsked ? 'Start again' : 'Read the rest'}</LinkButton>
        </>
      )}
    </p>
  );
}

function Totals({ totals: { runs, allRuns, copies, spreads } }: { totals: RunTotals }): ReactNode {
  function stat(label: string, figure: Figure, of: 'total' | 'median' | 'mean'): ReactNode {
    const spread = spreads[figure];
    const valueOf = (known: Spread): string =>
      of === 'total' ? totalOf(figure, known, runs) : marked(figure, known[of], known);
    return (
      <Stat
        label={label}
        value={spread && valueOf(spread)}
        aside={spread && spread.known < runs && `${formatCount(spread.known)} known`}
      >
        <SpreadHover figure={figure} spread={spread} runs={runs} />
      </Stat>
    );
  }
  return (
    <ul className="runs-totals plain-list" aria-label="Totals">
      <Stat
        label="Runs"
        value={runs < allRuns ? `${formatCount(runs)} of ${formatCount(allRuns)}` : formatCount(runs)}
        aside={copies > 0 && `${plural(copies, 'copy', 'copies')} folded`}
      >
        <p>
          A copy or an earlier checkpoint is folded under its run, and history that a session repeats is counted once.
        </p>
      </Stat>
      {runs > 0 && (
        <>
          {spreads.score && stat('Mean score', 'score', 'mean')}
          {stat('Total cost', 'cost', 'total')}
          {stat('Median cost', 'cost', 'median')}
          {stat('Median duration', 'duration', 'median')}
          {stat('Calls', 'calls', 'total')}
          {stat('Failures', 'failures', 'total')}
        </>
      )}
    </ul>
  );
}

interface StatProps {
  label: string;
  value: string | null;
  aside: string | false | null;
  /** Its tooltip. */
  children: ReactNode;
}

function Stat({ label, value, aside, children }: StatProps): ReactNode {
  const { pointer, focus } = useTooltip(children);
  return (
    <li tabIndex={0} {...pointer} {...focus}>
      <small className="muted">{label}</small>{' '}
      <span>
        {value === null ? <span className="muted">{NOT_RECORDED}</span> : <b>{value}</b>}
        {aside && <span className="aside"> ({aside})</span>}
      </span>
    </li>
  );
}
