import type { Stretch } from '../../core/analysis/time/stretches';
import type { Gap } from '../../core/rendering/time-scale';
import { roundStep } from '../charts/steps';
import type { Viewport } from './viewport';

/** Room for the longest label, such as "1:02:03.450". */
const TICK_PX = 72;
/** From here up, a round number is one of the clock's. */
const CLOCK_STEPS_MS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400].map((s) => s * 1000);

export interface Tick {
  share: number;
  label: string;
}

export interface PlacedGap extends Gap {
  left: number;
  width: number;
  /** There is room to write its length on the ruler. */
  isLabelled: boolean;
}

function stepFor(leastMs: number): number {
  if (leastMs <= 10_000) return Math.max(1, roundStep(leastMs));
  return CLOCK_STEPS_MS.find((step) => step >= leastMs) ?? roundStep(leastMs / 86_400_000) * 86_400_000;
}

/** "1.5 s" within the first minute and "12:03.5" beyond it, with as many decimals as the step needs. */
export function formatTick(ms: number, stepMs: number, endMs: number): string {
  if (ms < 0) return `−${formatTick(-ms, stepMs, endMs)}`;
  if (endMs < 1000) return `${ms} ms`;
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(stepMs)));
  if (endMs < 120_000) return `${(ms / 1000).toFixed(decimals)} s`;
  const seconds = ((ms % 60_000) / 1000).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, '0');
  const [hours, minutes] = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60];
  return endMs < 3_600_000 ? `${minutes}:${seconds}` : `${hours}:${String(minutes).padStart(2, '0')}:${seconds}`;
}

/** The ruler's marks. No tick lies in a gap, and none crowds another or a gap's label. */
export function rulerOf(viewport: Viewport, pixels: number): { ticks: Tick[]; gaps: PlacedGap[] } {
  const room = TICK_PX / Math.max(1, pixels);
  const gaps: PlacedGap[] = [];
  const labelsAt: number[] = [];
  for (const gap of viewport.axis.gaps) {
    const place = viewport.place(gap);
    if (!place) continue;
    const middle = place.left + place.width / 2;
    const isLabelled = middle - (labelsAt.at(-1) ?? -Infinity) >= 2 * room;
    if (isLabelled) labelsAt.push(middle);
    gaps.push({ ...gap, ...place, isLabelled });
  }

  const { fromMs, toMs } = viewport.shown;
  const step = stepFor(viewport.width * room);
  const ticks: Tick[] = [];
  function addTicks(stretch: Stretch, stepMs: number): boolean {
    const before = ticks.length;
    for (let ms = Math.ceil(stretch.fromMs / stepMs) * stepMs; ms <= stretch.toMs; ms += stepMs) {
      const share = viewport.shareOf(ms);
      // A tick's label stands to its right, and a gap's is centred on it.
      const isFree = labelsAt.every((at) => at - share > room * 1.25 || share - at > room * 0.65);
      if (isFree && share - (ticks.at(-1)?.share ?? -Infinity) >= room * 0.99)
        ticks.push({ share, label: formatTick(ms, stepMs, toMs) });
    }
    return ticks.length > before;
  }

  let workFrom = fromMs;
  for (const gap of [...gaps, { fromMs: toMs, toMs }]) {
    const work = { fromMs: workFrom, toMs: gap.fromMs };
    // Between two gaps, every round time may fall under a label. A finer one still says when that work was.
    if (!addTicks(work, step)) addTicks(work, stepFor(step / 5));
    workFrom = gap.toMs;
  }
  return { ticks, gaps };
}
