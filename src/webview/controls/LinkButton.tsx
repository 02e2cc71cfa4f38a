import './LinkButton.css';
import type { ReactNode } from 'react';

interface Props {
  children: ReactNode;
  /** For a button that shows or hides something. */
  expanded?: boolean;
  title?: string;
  onClick: () => void;
}

/** A button that sits in a line of text. */
export function LinkButton({ children, expanded, title, onClick }: Props): ReactNode {
  return (
    <button type="button" className="link-button" aria-expanded={expanded} title={title} onClick={onClick}>
      {children}
    </button>
  );
}
