import type { ReactNode } from 'react';
import type { EventId } from '../../core/model/values';
import { useInspector } from '../state/hooks';
import { IconButton } from '../toolkit';

export function SourceButton({ id }: { id: EventId }): ReactNode {
  const inspector = useInspector();
  const show = (): void => inspector.act({ name: 'showSource', id });
  return <IconButton icon="go-to-file" label="Show in source" shortcut="S" onClick={show} />;
}
