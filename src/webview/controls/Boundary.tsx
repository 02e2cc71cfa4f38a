import { Component, type ReactNode } from 'react';
import { messageOf } from '../../protocol/errors';
import { InlineError } from './Notice';

interface Props {
  /** The subject of "… could not be shown". */
  what: string;
  /** Drawing is tried again when this changes. */
  retryOn?: unknown;
  /** Shown with the message. */
  waysOut?: ReactNode;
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
    if (error === null) return this.props.children;
    return (
      <>
        <InlineError message={`${this.props.what} could not be shown: ${error}`} />
        {this.props.waysOut}
      </>
    );
  }
}
