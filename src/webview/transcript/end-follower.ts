const END_SLACK_PX = 32;

/**
 * Tells whether the reader is at the end of the list. Once sent there, it holds the list to the end while rows are
 * added and measured, until the reader does something else.
 */
export class EndFollower {
  /** The list's height when it was last held to the end. Null while the reader is free. */
  private heldHeight: number | null = null;
  private isLeaving = false;
  private lastTop = 0;
  private readonly stopped = new AbortController();
  private readonly observer: ResizeObserver;

  constructor(
    private readonly scroller: HTMLElement,
    onChange: () => void,
  ) {
    this.observer = new ResizeObserver(() => {
      if (this.isHeld) this.hold();
      onChange();
    });
    for (const element of [scroller, ...scroller.children]) this.observer.observe(element);
    const options = { signal: this.stopped.signal, passive: true };
    for (const name of ['pointerdown', 'keydown']) scroller.addEventListener(name, () => this.release(), options);
    scroller.addEventListener('scroll', () => this.scrolled(), { ...options, capture: true });
    // A wheel's first pixels are still within reach of the end, and the next row would pull the reader back.
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY === 0 || scroller.scrollTop === 0) return;
      this.isLeaving = deltaY < 0;
      if (this.isLeaving) this.release();
      onChange();
    };
    scroller.addEventListener('wheel', onWheel, options);
  }

  get isHeld(): boolean {
    return this.heldHeight !== null;
  }

  get isAtEnd(): boolean {
    return this.isHeld || (!this.isLeaving && this.distance < END_SLACK_PX);
  }

  hold(): void {
    const { scroller } = this;
    this.isLeaving = false;
    this.heldHeight = scroller.scrollTop = scroller.scrollHeight;
  }

  release(): void {
    this.heldHeight = null;
  }

  stop(): void {
    this.stopped.abort();
    this.observer.disconnect();
  }

  private get distance(): number {
    const { scrollHeight, scrollTop, clientHeight } = this.scroller;
    return scrollHeight - scrollTop - clientHeight;
  }

  private scrolled(): void {
    const { scrollHeight, scrollTop } = this.scroller;
    if (scrollTop > this.lastTop && this.distance < 1) this.isLeaving = false;
    const hasMovedUp = scrollTop < this.lastTop;
    this.lastTop = scrollTop;
    // Rows that change their size move the list too, but by no more than its height changed.
    const explained = Math.abs(scrollHeight - (this.heldHeight ?? scrollHeight));
    if (hasMovedUp && this.distance > explained + END_SLACK_PX) this.release();
  }
}
