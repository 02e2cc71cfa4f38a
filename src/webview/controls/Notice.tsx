import './Notice.css';
import type { ReactNode } from 'react';
import { oneLine } from '../../core/display/text';
import { Icon } from './Icon';

export function InlineError({ message }: { message: string }): ReactNode {
  return (
    <p className="inline-error">
      <Icon name="warning" tone="warn" /> {oneLine(message, 400)}
    </p>
  );
}

/** Fills a view that has nothing to draw, and says why. Children are the ways forward. */
export function EmptyState({
  icon,
  message,
  children,
}: {
  icon?: string;
  message: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty-state">
      {icon && <Icon name={icon} tone="muted" />}
      <p role="status">{oneLine(message, 600)}</p>
      {children && <div className="empty-state-actions">{children}</div>}
    </div>
  );
}
