import './Totals.css';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { inert } from '../../core/display/text';
import { Facts } from '../controls/Facts';
import { Icon } from '../controls/Icon';
import { useTooltip } from '../controls/Tooltip';
import { useSize } from '../state/use-size';
import type { Stat } from './stats';

/** What gives way where room is short, step by step. Totals.css says what each step leaves out. */
const SQUEEZES = ['', 'remarks', 'remarks times', 'remarks times tokens', 'remarks times tokens rounds'];

/** The run's figures on one row. Those that the trace doesn't record make one remark. */
export function Totals({ stats }: { stats: Stat[] }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const { width } = useSize(list);
  const missing = stats.filter(({ value }) => value === null);
  const wording = JSON.stringify(stats.map(({ value, aside }) => [value, aside]));

  useLayoutEffect(() => {
    const row = list.current;
    if (!row) return;
    for (const squeeze of SQUEEZES) {
      row.dataset.without = squeeze;
      if (row.scrollWidth <= row.clientWidth) break;
    }
  }, [width, wording]);

  return (
    <ul ref={list} className="stats plain-list" aria-label="Totals">
      {stats.map((stat) => stat.value !== null && <Figure key={stat.label} stat={stat} />)}
      {missing.length > 0 && (
        <Item name="Not recorded" tip={<Notes notes={missing.flatMap(({ notes }) => notes)} />}>
          <span className="stat-label">Not recorded</span>{' '}
          <span className="muted ellipsis">{missing.map(({ label }) => label.toLowerCase()).join(', ')}</span>
        </Item>
      )}
      <Item name="All" tip={<Facts facts={stats.map(({ label, value, aside }) => ({ label, value, note: aside }))} />}>
        <Icon name="ellipsis" tone="muted" label="All totals" />
      </Item>
    </ul>
  );
}

function Figure({ stat: { label, value, aside, facts = [], notes } }: { stat: Stat }): ReactNode {
  const tip = (
    <>
      <Facts facts={facts} />
      <Notes notes={notes} />
    </>
  );
  return (
    <Item name={label} tip={tip}>
      <span className="stat-label">{label}</span>{' '}
      <span>
        <span className="stat-value">{value}</span>
        {aside && <span className="aside"> ({aside})</span>}
      </span>
    </Item>
  );
}

function Notes({ notes }: { notes: string[] }): ReactNode {
  return notes.map((note, index) => <p key={index}>{inert(note)}</p>);
}

function Item({ name, tip, children }: { name: string; tip: ReactNode; children: ReactNode }): ReactNode {
  const tooltip = useTooltip(tip);
  return (
    <li className="stat" data-name={name} tabIndex={0} {...tooltip.pointer} {...tooltip.focus}>
      {children}
    </li>
  );
}
