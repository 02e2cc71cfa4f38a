import './RowActions.css';
import type { ReactNode } from 'react';
import type { Row } from '../../core/views/types';
import { useInspector } from '../state/hooks';
import { IconButton } from '../toolkit';

/** The buttons of the selected or hovered row. */
export function RowActions({ row: { id } }: { row: Row }): ReactNode {
  const inspector = useInspector();
  return (
    <div className="row-actions">
      <IconButton icon="copy" label="Copy" shortcut="C" onClick={() => inspector.act({ name: 'copyEvent', id })} />
      <IconButton
        icon="go-to-file"
        label="Show in source"
        shortcut="S"
        onClick={() => inspector.act({ name: 'showSource', id })}
      />
      <IconButton
        icon="json"
        label="Open raw record"
        shortcut="R"
        onClick={() => inspector.act({ name: 'openRecord', id })}
      />
    </div>
  );
}
