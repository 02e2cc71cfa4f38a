import './ToolButton.css';
import type { ReactNode } from 'react';
import { Icon } from './Icon';

interface Props {
  icon: string;
  label: string;
  shortcut?: string;
  /** For a switch. */
  pressed?: boolean;
  /** For a button that shows or hides something. */
  expanded?: boolean;
  onClick: () => void;
}

/** An icon button that is on or off. */
export function ToolButton({ icon, label, shortcut, pressed, expanded, onClick }: Props): ReactNode {
  return (
    <button
      type="button"
      className="tool-button"
      title={shortcut ? `${label} (${shortcut})` : label}
      aria-label={label}
      aria-pressed={pressed}
      aria-expanded={expanded}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
