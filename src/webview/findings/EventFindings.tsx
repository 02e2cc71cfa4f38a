import './EventFindings.css';
import type { ReactNode } from 'react';
import { plural } from '../../core/display/units';
import type { Row } from '../../core/views/types';
import { LinkButton } from '../controls/LinkButton';
import { useToggle, useView } from '../state/hooks';
import { Cause } from './Cause';
import { Finding } from './Finding';

const FIRST_FINDINGS = 4;

/** The findings on one event. They stand above its body, where a long body can't push them off the screen. */
export function EventFindings({ row }: { row: Row }): ReactNode {
  const [all, setAll] = useToggle(row.id, 'all findings');
  const selected = useView((view) => (view.selected === row.id ? view.selectedFinding : null));
  if (row.findings.length === 0 && !row.causes) return null;
  const shown = row.findings.filter((finding, index) => all || index < FIRST_FINDINGS || finding.key === selected);
  const hidden = row.findings.length - shown.length;
  return (
    <ul className="event-findings plain-list" aria-label="Findings">
      {row.causes?.map((cause) => (
        <Cause key={cause.key} cause={cause} />
      ))}
      {shown.map((finding) => (
        <Finding key={finding.key} finding={finding} />
      ))}
      {hidden > 0 && (
        <li>
          <LinkButton onClick={() => setAll(true)}>Show {plural(hidden, 'more finding')}</LinkButton>
        </li>
      )}
    </ul>
  );
}
