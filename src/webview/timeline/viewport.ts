import type { Stretch } from '../../core/analysis/time/stretches';
import { type Axis, TimeScale } from '../../core/rendering/time-scale';

/** Producers record whole milliseconds, so there is nothing to see below a few. */
const MIN_WIDTH_MS = 4;
/** Room on each side of a stretch that is zoomed to, as a share of its width. */
const MARGIN = 0.15;

/** The part of the axis that is on screen. A window is kept in real time, which growth doesn't shift; null is all. */
export class Viewport {
  readonly scale: TimeScale;
  readonly left: number;
  readonly width: number;
  /** The window that was asked for, cut to the axis. */
  readonly window: Stretch | null;
  private readonly start: number;
  private readonly length: number;

  constructor(
    readonly axis: Axis,
    asked: Stretch | null,
  ) {
    this.scale = new TimeScale(axis);
    this.start = this.scale.position(axis.fromMs);
    this.length = this.scale.position(axis.toMs) - this.start;
    const fits = asked !== null && asked.fromMs < axis.toMs && asked.toMs > axis.fromMs;
    this.window = fits ? { fromMs: Math.max(asked.fromMs, axis.fromMs), toMs: Math.min(asked.toMs, axis.toMs) } : null;
    this.left = this.scale.position(this.shown.fromMs);
    this.width = this.scale.position(this.shown.toMs) - this.left;
  }

  get shown(): Stretch {
    return this.window ?? this.axis;
  }

  /** Where the screen lies on the whole axis, in shares of it. */
  get thumb(): { left: number; width: number } {
    return { left: (this.left - this.start) / this.length, width: this.width / this.length };
  }

  /** 0 at the left edge and 1 at the right. */
  shareOf(ms: number): number {
    return (this.scale.position(ms) - this.left) / this.width;
  }

  /** The part of a stretch that is on screen, in shares of it; null if none is. */
  place({ fromMs, toMs }: Stretch): { left: number; width: number } | null {
    if (toMs < this.shown.fromMs || fromMs > this.shown.toMs) return null;
    const left = Math.max(0, this.shareOf(fromMs));
    return { left, width: Math.min(1, this.shareOf(toMs)) - left };
  }

  /** Above 1 zooms in. The moment at `anchor`, a share of the screen, stays where it is. */
  zoomed(factor: number, anchor = 0.5): Stretch | null {
    const width = Math.max(MIN_WIDTH_MS, this.width / factor);
    return this.windowAt(this.left + (this.width - width) * anchor, width);
  }

  panned(screens: number): Stretch | null {
    return this.windowAt(this.left + screens * this.width, this.width);
  }

  around({ fromMs, toMs }: Stretch): Stretch | null {
    const [from, to] = [this.scale.position(fromMs), this.scale.position(toMs)];
    const width = Math.max(MIN_WIDTH_MS, (to - from) * (1 + 2 * MARGIN));
    return this.windowAt((from + to - width) / 2, width);
  }

  private windowAt(wanted: number, width: number): Stretch | null {
    // Zooming out by as much as was zoomed in must come back to the whole, whatever the rounding.
    if (width >= this.length * 0.999) return null;
    const left = Math.max(this.start, Math.min(wanted, this.start + this.length - width));
    return { fromMs: this.scale.time(left), toMs: this.scale.time(left + width) };
  }
}
