import { Component, type ReactNode } from 'react';
import { messageOf } from '../state/requests';
import { InlineError } from './Notice';

interface Props {
  /** The subject of "… could not be shown". */
  what: string;
  /** Drawing is tried again when this changes. */
  retryOn?: unknown;
  children: ReactNode;
}

/** Keeps a failure to draw one part from blanking the rest. */
export class Boundary extends Component<Props, { error: string | null }> {
  override state: { error: string | null } = { error: null };

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override componentDidUpdate(previous: Props): void {
    if (this.state.error !== null && previous.retryOn !== this.props.retryOn) this.setState({ error: null });
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error === null ? (
      this.props.children
    ) : (
      <InlineError message={`${this.props.what} could not be shown: ${error}`} />
    );
  }
}
