import type { ReactNode } from 'react';
import { Store } from '../state/store';

/** Long enough that passing over a list opens nothing. */
const DELAY_MS = 300;

export interface Tip {
  anchor: Element;
  content: ReactNode;
  /** The part of a tall anchor to stand beside. */
  beside?: Element | null;
  /** The pointer's place. Without it the tip came by keyboard, and lines up with the anchor's right edge. */
  pointerX?: number;
}

/** Decides which tooltip is open. There is at most one. */
export class TooltipController extends Store<{ tip: Tip | null }> {
  /** While a button is down, focus comes from a click and opens nothing. */
  pointerIsDown = false;
  private owner: unknown = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    super({ tip: null });
  }

  /** `owner` is any value that names the thing described. Asking again for the same owner changes nothing. */
  show(owner: unknown, tip: Tip): void {
    if (owner === this.owner) return;
    const wasOpen = this.value.tip !== null;
    this.dismiss();
    this.owner = owner;
    this.timer = setTimeout(() => this.update({ tip }), wasOpen ? 0 : DELAY_MS);
  }

  /** The pointer or the focus has left `owner`. */
  leave(owner: unknown): void {
    if (owner === this.owner) this.reset();
  }

  /** Closes the tooltip. The next move of the pointer may open it again. */
  reset(): void {
    this.dismiss();
    this.owner = null;
  }

  /** Closes the tooltip, and keeps it closed until its owner has been left. */
  dismiss(): void {
    clearTimeout(this.timer);
    if (this.value.tip) this.update({ tip: null });
  }
}
