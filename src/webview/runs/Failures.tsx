import './Failures.css';
import { type ReactNode, useState } from 'react';
import type { ToolTotal } from '../../core/runs/table/failures';
import { oneLine } from '../../core/display/text';
import { formatCount, formatShare, plural } from '../../core/display/units';
import type { FailureKind, Slice } from '../../protocol/runs';
import { Chevron } from '../controls/Icon';
import { Pager } from '../controls/Pager';
import { PathText } from './cells';
import { useRuns, useRunsView } from './runs';
import { useLatest } from './use-latest';
import { nameOf } from './words';

const PAGE_KINDS = 50;
const PAGE_CALLS = 10;
/** What stands in a pattern for the parts that vary. */
const PLACEHOLDER = /(<(?:n|id|path|url|code)>)/;

export function Failures(): ReactNode {
  const filter = useRunsView((view) => view.listing.filter);
  const [offset, setOffset] = useState(0);
  const failures = useLatest('failures', { filter, offset, limit: PAGE_KINDS });
  if (!failures) return null;
  const { kinds, tools } = failures;
  return (
    <div className="runs-sheet failures" tabIndex={0}>
      <section aria-label="Failures by cause">
        <h2>Failures by cause</h2>
        {kinds.total === 0 && <p className="muted">No call of these runs is recorded as failed.</p>}
        <ul className="plain-list">
          {kinds.items.map((kind) => (
            <Kind key={`${kind.tool}\n${kind.pattern}`} kind={kind} />
          ))}
        </ul>
        <Pager {...kinds} shown={kinds.items.length} size={PAGE_KINDS} onTurn={setOffset} />
      </section>
      {tools.total > 0 && <Tools tools={tools} />}
    </div>
  );
}

function Kind({ kind }: { kind: FailureKind }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const parts = oneLine(kind.pattern, 400).split(PLACEHOLDER);
  return (
    <li className="failure-kind">
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Chevron open={isOpen} />
        <b className="failure-count">{formatCount(kind.calls)}×</b>{' '}
        <span className="failure-pattern">
          <b>{oneLine(kind.tool, 60)}</b>{' '}
          {kind.pattern ? (
            <code>{parts.map((part, index) => (index % 2 ? <var key={index}>{part.slice(1, -1)}</var> : part))}</code>
          ) : (
            <span className="muted">gave no message</span>
          )}
        </span>{' '}
        <span className="aside">in {plural(kind.runs, 'run')}</span>
      </button>
      {isOpen && <FailedCalls kind={kind} />}
    </li>
  );
}

function FailedCalls({ kind: { tool, pattern } }: { kind: FailureKind }): ReactNode {
  const runs = useRuns();
  const filter = useRunsView((view) => view.listing.filter);
  const [offset, setOffset] = useState(0);
  const calls = useLatest('failedCalls', { filter, tool, pattern, offset, limit: PAGE_CALLS });
  if (!calls) return null;
  return (
    <div className="failed-calls">
      <ul className="plain-list" aria-label="Failed calls">
        {calls.items.map(({ run, failure, message, line }) => (
          <li key={`${run.id} ${failure}`}>
            <button type="button" onClick={(event) => runs.open(run.id, event, { failure })}>
              <span className="failed-place">
                <PathText path={`${run.file}:${line}`} />{' '}
                {run.prompt !== null && <span className="ellipsis muted">{nameOf(run)}</span>}
              </span>{' '}
              {message !== pattern && <code className="ellipsis">{oneLine(message, 400)}</code>}
            </button>
          </li>
        ))}
      </ul>
      <Pager {...calls} shown={calls.items.length} size={PAGE_CALLS} onTurn={setOffset} />
    </div>
  );
}

function Tools({ tools: { items, total } }: { tools: Slice<ToolTotal> }): ReactNode {
  const most = items[0]?.calls ?? 1;
  return (
    <section aria-label="Calls by tool">
      <h2>Calls by tool</h2>
      <table className="tool-table">
        <thead>
          <tr>
            {['Tool', 'Runs', 'Calls', 'Failed', 'Rate'].map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map(({ name, runs, calls, failed }) => (
            <tr key={name}>
              <th scope="row" title={oneLine(name)}>
                <span className="ellipsis">{oneLine(name)}</span>
                <span className="tool-bar" style={{ width: `${(calls / most) * 100}%` }}>
                  <span style={{ width: `${(failed / calls) * 100}%` }} />
                </span>
              </th>
              <td>{formatCount(runs)}</td>
              <td>{formatCount(calls)}</td>
              <td className={failed ? 'tone-bad' : 'muted'}>{formatCount(failed)}</td>
              <td>{failed > 0 && formatShare(failed / calls)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {total > items.length && <p className="aside">And {plural(total - items.length, 'tool')} with fewer calls.</p>}
    </section>
  );
}
