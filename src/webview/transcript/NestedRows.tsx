import './NestedRows.css';
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { plural } from '../../core/display/units';
import type { FoldRow, Row, SubAgentView } from '../../core/views/types';
import { totalsLine } from '../../core/views/words';
import { Icon } from '../controls/Icon';
import { EventFindings } from '../findings/EventFindings';
import { useInspector, useView } from '../state/hooks';
import { Opener, RowLine } from './RowLine';

interface Props {
  row: Row;
  icon?: string;
  label?: string;
  totals?: string;
}

/** The line that lists or hides the rows beneath a fold or a sub-agent. */
export function NestedRows({ row, icon, label, totals }: Props): ReactNode {
  const inspector = useInspector();
  const open = useView((view) => view.expanded.includes(row.id));
  // A filtered list is flat.
  const nests = useView((view) => view.filter === null) && row.childCount > 0;
  if (!nests && label === undefined) return null;
  return (
    <div className="nested-rows">
      <Opener open={open} toggle={nests ? () => inspector.setExpanded(row.id, !open) : undefined}>
        {icon && <Icon name={icon} />}
        <span className="nested-label ellipsis">{oneLine(label ?? plural(row.childCount, 'nested event'))}</span>{' '}
        {totals && (
          <span className="nested-totals ellipsis" title={totals}>
            {totals}
          </span>
        )}
      </Opener>
    </div>
  );
}

export function Fold({ row }: { row: FoldRow }): ReactNode {
  return (
    <>
      <RowLine row={row}>
        <NestedRows row={row} icon="ellipsis" label={row.label} />
      </RowLine>
      <EventFindings row={row} />
    </>
  );
}

export function SubAgent({ row, agent }: { row: Row; agent: SubAgentView }): ReactNode {
  const [own, rolledUp] = [totalsLine(agent.own), totalsLine(agent.rolledUp)];
  const totals = own === rolledUp ? own : `${own} (with its sub-agents: ${rolledUp})`;
  return <NestedRows row={row} icon="type-hierarchy-sub" label={agent.name || 'Sub-agent'} totals={totals} />;
}
