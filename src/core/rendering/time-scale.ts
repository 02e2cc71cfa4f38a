// The timeline's axis. The worker merges by it and the page draws by it, so both use this one mapping.
import type { Stretch } from '../analysis/time/stretches';
import { countWhile } from '../lists';

export interface Gap extends Stretch {
  /** The trace says that the agent waited for the person. Otherwise it just records nothing here. */
  isWait: boolean;
}

export interface Axis extends Stretch {
  /** In order, and apart. */
  gaps: Gap[];
  /** Each gap is drawn as wide as this much work. */
  gapWidthMs: number;
}

function interpolate(from: readonly number[], to: readonly number[], value: number): number {
  if (from.length === 0) return value;
  const next = countWhile(from, (knot) => knot <= value);
  const previous = Math.max(0, next - 1);
  const [from0 = 0, from1] = [from[previous], from[next]];
  const [to0 = 0, to1 = 0] = [to[previous], to[next]];
  // Only gaps, which lie between an even and an odd knot, have a slope of their own.
  const slope = next % 2 === 1 && from1 !== undefined ? (to1 - to0) / (from1 - from0) : 1;
  return to0 + (value - from0) * slope;
}

/** Maps time to a position, which is time with the gaps squeezed, and back. */
export class TimeScale {
  private readonly times: number[] = [];
  private readonly positions: number[] = [];

  constructor(readonly axis: Axis) {
    let saved = 0;
    for (const { fromMs, toMs } of axis.gaps) {
      this.times.push(fromMs, toMs);
      this.positions.push(fromMs - saved, fromMs - saved + axis.gapWidthMs);
      saved += toMs - fromMs - axis.gapWidthMs;
    }
  }

  position(ms: number): number {
    return interpolate(this.times, this.positions, ms);
  }

  time(position: number): number {
    return interpolate(this.positions, this.times, position);
  }
}
