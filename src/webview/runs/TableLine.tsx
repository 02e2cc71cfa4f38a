import { memo, type MouseEvent, type ReactNode } from 'react';
import type { Line, Listing } from '../../protocol/runs';
import { Icon } from '../controls/Icon';
import { PathText } from './cells';
import { GroupCells } from './GroupCells';
import { RunCells } from './RunCells';
import { useRuns } from './runs';

interface Props {
  line: Line;
  index: number;
  top: number;
  groupBy: Listing['groupBy'];
  hasScores: boolean;
  isSelected: boolean;
  isUnfolded: boolean;
  isPicked: boolean;
}

export const lineElementId = (index: number): string => `line-${index}`;

export const TableLine = memo(function TableLine(props: Props): ReactNode {
  const { line, index, top, groupBy, hasScores, isSelected, isUnfolded, isPicked } = props;
  const runs = useRuns();
  const depth = line.kind === 'group' ? 0 : Number(groupBy !== 'none') + Number(line.kind === 'copy');
  const folds = line.kind === 'group' || (line.kind === 'run' && line.copies > 0);

  function handleClick(event: MouseEvent): void {
    runs.view.update({ selected: line.id });
    event.currentTarget.closest<HTMLElement>('[role="treegrid"]')?.focus({ preventScroll: true });
    if ((event.target as Element).closest('button, label')) return;
    if (line.kind === 'group') runs.toggleFold(line.id);
    else if (line.kind === 'run' && (event.ctrlKey || event.metaKey)) runs.togglePick(line.id);
    else runs.open(line.id, event);
  }

  return (
    <div
      id={lineElementId(index)}
      role="row"
      className={`run-line is-${line.kind}`}
      style={{ top }}
      aria-rowindex={index + 2}
      aria-level={depth + 1}
      aria-selected={isSelected}
      aria-expanded={folds ? isUnfolded : undefined}
      onClick={handleClick}
    >
      {line.kind === 'run' && <RunCells run={line} hasScores={hasScores} isUnfolded={isUnfolded} isPicked={isPicked} />}
      {line.kind === 'group' && <GroupCells group={line} by={groupBy} hasScores={hasScores} isUnfolded={isUnfolded} />}
      {line.kind === 'copy' && (
        <div role="gridcell" className="lead">
          <div className="cell-prompt">
            <Icon name="copy" tone="muted" />
            <PathText path={line.file} />
          </div>
          <div className="cell-summary">A copy or an earlier checkpoint, not counted</div>
        </div>
      )}
    </div>
  );
});
