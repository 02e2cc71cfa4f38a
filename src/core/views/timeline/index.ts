import * as z from 'zod';
import { waitsOf } from '../../analysis/time/waits';
import { TimeScale } from '../../rendering/time-scale';
import type { Inspection } from '../inspection';
import { count, eventId } from '../params';
import { axisOf } from './axis';
import { breakdownOf } from '../../analysis/time/breakdown';
import { lanesOf, type SpanLane } from './lanes';
import { marksOf } from './marks';
import { isPlaced, isWork, type TimeSpan } from '../../analysis/time/spans';
import type { Lane, Timeline } from './types';
import { spansOf } from './waterfall';

export { spanOf, spanPage } from './waterfall';

/** Null is the whole run. */
const window = z.object({ fromMs: z.number(), toMs: z.number() }).nullable();
export const laneParams = z.object({ window, pixels: z.int().min(1).max(20_000) });
export const spanPageParams = z.object({ window, offset: count, limit: count.max(200) });
export const spanOfParams = z.object({ window, id: eventId });

function withoutClock(work: readonly TimeSpan[]): Timeline {
  const measured = work.filter(({ event }) => event.durationMs !== null);
  // Without durations, a list of rounds would only repeat the transcript. Steps are listed even so, as their outline.
  const isOfSteps = work.some(({ kind }) => kind === 'step') && !work.some(({ kind }) => kind === 'round');
  if (measured.length === 0 && !isOfSteps) return { mode: 'none' };
  let [measuredMs, longestMs] = [0, 0];
  for (const { event } of measured) {
    if ((event.parent?.durationMs ?? null) === null) measuredMs += event.durationMs ?? 0;
    longestMs = Math.max(longestMs, event.durationMs ?? 0);
  }
  return { mode: 'order', measured: measured.length, measuredMs, longestMs };
}

function layOut(inspection: Inspection): { timeline: Timeline; lanes: SpanLane[] } {
  const { trace } = inspection;
  const spans = spansOf(inspection);
  const work = spans.filter(isWork);
  const unplaced = work.length - work.filter(isPlaced).length;
  const placed = spans.filter(isPlaced);
  const breakdown = breakdownOf(trace, placed);
  if (unplaced === work.length || breakdown.totalMs <= 0) return { timeline: withoutClock(work), lanes: [] };

  const lanes = lanesOf(placed);
  const laneCounts = new Map(lanes.map(({ track, index }) => [track, index + 1]));
  const tracks = [...laneCounts].map(([name, laneCount]) => ({ name, lanes: laneCount }));
  const busy = placed.map((span) => (span.kind === 'wait' ? { ...span, toMs: span.fromMs } : span));
  const axis = axisOf(busy, waitsOf(trace), breakdown.totalMs);
  return { timeline: { mode: 'clock', axis, breakdown, tracks, unplaced }, lanes };
}

function layoutOf(inspection: Inspection): ReturnType<typeof layOut> {
  return inspection.remember('timeline layout', () => layOut(inspection));
}

export function timelineOf(inspection: Inspection): Timeline {
  return layoutOf(inspection).timeline;
}

export function lanesIn(inspection: Inspection, params: z.infer<typeof laneParams>): Lane[] {
  const { timeline, lanes } = layoutOf(inspection);
  if (timeline.mode !== 'clock') return [];
  return marksOf(lanes, new TimeScale(timeline.axis), params.window ?? timeline.axis, params.pixels);
}
