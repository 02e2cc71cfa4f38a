import type { Axis } from '../../rendering/time-scale';
import { lengthOf, lengthWithin, type Stretch, unite } from '../../analysis/time/stretches';

/** Shorter pauses are ordinary, and are drawn to scale. */
const MIN_GAP_MS = 30_000;
/** The gaps travel to the page in one message, so only the longest are squeezed. */
const MAX_GAPS = 500;
/** A squeezed gap, and all of them together, as shares of the rest of the axis. */
const GAP_SHARE = 0.04;
const ALL_GAPS_SHARE = 0.25;

/** The axis that holds `spans` and the run from 0 to `totalMs`, with its long idle gaps squeezed. */
export function axisOf(spans: readonly Stretch[], waits: readonly Stretch[], totalMs: number): Axis {
  const busy = unite([{ fromMs: 0, toMs: 0 }, ...spans, { fromMs: totalMs, toMs: totalMs }]);
  const whole = { fromMs: busy[0]?.fromMs ?? 0, toMs: busy.at(-1)?.toMs ?? 0 };
  const idle = busy
    .map(({ toMs }, index) => ({ fromMs: toMs, toMs: busy[index + 1]?.fromMs ?? toMs }))
    .filter((gap) => lengthOf(gap) >= MIN_GAP_MS)
    .sort((a, b) => lengthOf(b) - lengthOf(a))
    .slice(0, MAX_GAPS);

  // At least a second, for a trace that holds nothing but instants.
  const restMs = Math.max(1000, lengthOf(whole) - lengthWithin(idle, whole));
  const gapWidthMs = restMs * Math.min(GAP_SHARE, ALL_GAPS_SHARE / idle.length);
  const gaps = idle
    .filter((gap) => lengthOf(gap) >= 2 * gapWidthMs)
    .sort((a, b) => a.fromMs - b.fromMs)
    .map((gap) => ({ ...gap, isWait: lengthWithin(waits, gap) > lengthOf(gap) / 2 }));
  return { ...whole, gaps, gapWidthMs };
}
