import './RowActions.css';
import type { ReactNode } from 'react';
import type { Row } from '../../core/views/types';
import { SourceButton } from '../controls/SourceButton';
import { ToolButton } from '../controls/ToolButton';
import { useInspector, useToggle } from '../state/hooks';
import { IconButton } from '../toolkit';
import { hasProse, togglePlain } from './row-body';

/** The buttons of the selected or hovered row. */
export function RowActions({ row }: { row: Row }): ReactNode {
  const { id } = row;
  const inspector = useInspector();
  const [isPlain] = useToggle(id, 'plain');
  return (
    <div className="row-actions">
      {hasProse(row) && (
        <ToolButton
          icon="whole-word"
          label="Plain text"
          shortcut="P"
          pressed={isPlain}
          onClick={() => togglePlain(inspector, id)}
        />
      )}
      <IconButton icon="copy" label="Copy" shortcut="C" onClick={() => inspector.act({ name: 'copyEvent', id })} />
      <SourceButton id={id} />
      <IconButton
        icon="json"
        label="Open raw record"
        shortcut="R"
        onClick={() => inspector.act({ name: 'openRecord', id })}
      />
    </div>
  );
}
