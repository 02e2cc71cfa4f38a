import './charts.css';
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { OutcomeIcon } from '../controls/Icon';
import { SourceButton } from '../controls/SourceButton';
import { useInspector, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { IconButton } from '../toolkit';

/** Names the selected event under a chart and leads to it. It keeps its height, so that a first click moves nothing. */
export function SelectionBar({ hint }: { hint: string }): ReactNode {
  const inspector = useInspector();
  const id = useView((view) => view.selected);
  const { data: hover } = useQuery('hover', id === null ? null : { id }, { keepPrevious: true });
  if (id === null || !hover)
    return (
      <div className="selection-bar">
        <span className="muted ellipsis" title={hint}>
          {hint}
        </span>
      </div>
    );
  return (
    <div className="selection-bar" role="group" aria-label="Selected event">
      {hover.status && <OutcomeIcon status={hover.status} />}
      <span className="ellipsis">
        <strong>{oneLine(hover.title)}</strong> <span className="muted">{oneLine(hover.subtitle)}</span>
      </span>
      <IconButton
        showLabel
        icon="comment-discussion"
        label="Show in transcript"
        shortcut="Enter"
        onClick={() => inspector.reveal(id)}
      />
      <SourceButton id={id} />
    </div>
  );
}
