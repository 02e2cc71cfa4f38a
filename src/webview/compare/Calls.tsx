import './Calls.css';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { countsText, divergenceText } from '../../core/compare/words';
import { oneLine } from '../../core/display/text';
import { formatCount } from '../../core/display/units';
import type { NamedComparison } from '../../protocol/comparison';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { Pager } from '../controls/Pager';
import { toggled } from '../state/toggled';
import { useAnswer } from './ask';
import { CallRow } from './CallRow';
import { SideMark, SIDES } from './SideMark';

const PAGE_ROWS = 100;

/** Up and down move to the same control of the next row; Tab then leaves the list after one row's controls. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...event.currentTarget.children];
  const target = event.target as HTMLElement;
  const at = rows.findIndex((row) => row.contains(target));
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key];
  const row = to === undefined ? undefined : rows[to];
  if (!row) return;
  event.preventDefault();
  const twin = row.querySelector<HTMLElement>(`[data-control="${target.dataset.control ?? 'kind'}"]`);
  (twin ?? row.querySelector('button'))?.focus();
}

export function Calls({ comparison }: { comparison: NamedComparison }): ReactNode {
  const { counts, firstDivergence, tools, names } = comparison;
  const [view, setView] = useState({ offset: 0, differencesOnly: false });
  const { data: page, error } = useAnswer('rows', { ...view, limit: PAGE_ROWS });
  const [openRows, setOpenRows] = useState<number[]>([]);
  const [current, setCurrent] = useState<number | null>(null);
  const section = useRef<HTMLElement>(null);
  /** The row to focus once its page is drawn. */
  const landing = useRef<number | null>(null);

  useEffect(() => {
    const row = section.current?.querySelector(`[data-row="${String(landing.current)}"]`);
    if (!row) return;
    landing.current = null;
    row.scrollIntoView({ block: 'start' });
    row.querySelector('button')?.focus({ preventScroll: true });
  });

  function goToDivergence(row: number): void {
    landing.current = row;
    setView({ ...view, offset: view.differencesOnly ? 0 : row - (row % PAGE_ROWS) });
    setOpenRows([...openRows, row]);
  }

  function turnTo(offset: number): void {
    setView({ ...view, offset });
    section.current?.scrollIntoView({ block: 'start' });
  }

  const rows = page?.rows ?? [];
  const tabStop = rows.some(({ row }) => row === current) ? current : rows[0]?.row;
  return (
    <section ref={section} className="calls" aria-label="Calls">
      <div className="calls-title">
        <h2>Calls</h2>
        <span className="muted">{countsText(counts)}</span>
        {tools.length > 0 && (
          <ul className="tool-counts plain-list muted" aria-label="Calls of each tool, in A and in B">
            {tools.map(({ name, a, b }) => (
              <li key={name}>
                <b>{oneLine(name, 30)}</b> {formatCount(a)} → {formatCount(b)}
              </li>
            ))}
          </ul>
        )}
      </div>
      <div className="calls-bar">
        <p className="divergence">
          <Icon name={firstDivergence ? 'git-branch' : 'pass'} tone={firstDivergence ? 'warn' : 'good'} />{' '}
          {divergenceText(comparison)}{' '}
          {firstDivergence && <LinkButton onClick={() => goToDivergence(firstDivergence.row)}>Show it</LinkButton>}
        </p>
        {firstDivergence && counts.same > 0 && (
          <LinkButton onClick={() => setView({ offset: 0, differencesOnly: !view.differencesOnly })}>
            {view.differencesOnly ? 'Show all calls' : 'Show differences only'}
          </LinkButton>
        )}
      </div>
      {error !== undefined && <InlineError message={error} />}
      {page && page.total > 0 && (
        <div className="pairs">
          <div className="pairs-head">
            <div className="pair-columns">
              {SIDES.map((side) => (
                <span key={side} className="pairs-name">
                  <SideMark side={side} />
                  <span className="ellipsis">{oneLine(names[side])}</span>
                </span>
              ))}
            </div>
          </div>
          <ol className="plain-list" aria-label="Aligned calls" onKeyDown={moveFocus}>
            {rows.map((row) => (
              <CallRow
                key={row.row}
                row={row}
                isOpen={openRows.includes(row.row)}
                isDivergence={row.row === firstDivergence?.row}
                isTabStop={row.row === tabStop}
                onToggle={() => setOpenRows(toggled(openRows, row.row))}
                onFocus={() => setCurrent(row.row)}
              />
            ))}
          </ol>
          <Pager offset={page.offset} shown={rows.length} total={page.total} size={PAGE_ROWS} onTurn={turnTo} />
        </div>
      )}
    </section>
  );
}
