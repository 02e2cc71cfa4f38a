// What of the lanes can be seen in one window, at one width.
import { oneLine } from '../../display/text';
import type { TimeScale } from '../../rendering/time-scale';
import { labelOf } from '../lines';
import type { SpanLane } from './lanes';
import type { Flag, PlacedSpan } from '../../analysis/time/spans';
import { lengthOf, type Stretch } from '../../analysis/time/stretches';
import type { Lane, Mark } from './types';

/** Keeps an answer near 100 KB, and the page's elements few. */
export const MAX_MARKS = 900;
/** The narrowest bar that the page draws, and the width of an icon. */
const BAR_PX = 2;
const ICON_PX = 16;
/** Thin bars that touch are merged into blocks of this width. */
const BLOCK_PX = 24;
const LABEL_PX = 32;
/** Below this, a round goes by its number alone. */
const ROUND_LABEL_PX = 72;
const LABEL_CHARS = 40;

const FLAG_RANK: Record<Flag, number> = { warning: 1, failed: 2, error: 3 };

interface Cluster extends Stretch {
  /** The span that stands for it. */
  lead: PlacedSpan;
  count: number;
  /** Positions on the scale, the left one cut to the window. */
  left: number;
  right: number;
}

function outranks(span: PlacedSpan, lead: PlacedSpan): boolean {
  const rank = ({ flag }: PlacedSpan): number => (flag ? FLAG_RANK[flag] : 0);
  return (rank(span) - rank(lead) || lengthOf(span) - lengthOf(lead)) > 0;
}

/**
 * Merges spans that start within one `grain`, and runs of thin bars up to the width `block`. A flagged span is left
 * out of such a run, so that a failure is drawn where it happened.
 */
function cluster(
  spans: readonly PlacedSpan[],
  scale: TimeScale,
  window: Stretch,
  grain: number,
  block: number,
): Cluster[] {
  const clusters: Cluster[] = [];
  let last: Cluster | undefined;
  for (const span of spans) {
    if (span.fromMs > window.toMs) break;
    if (span.toMs < window.fromMs) continue;
    const left = scale.position(Math.max(span.fromMs, window.fromMs));
    const right = scale.position(span.toMs);
    const isSliver = right - left < grain;
    const isBeside = last && left - last.left < grain && (isSliver || span.fromMs < last.toMs);
    const isInCrowd =
      last &&
      last.count > 1 &&
      isSliver &&
      left - last.right < grain / 2 &&
      left - last.left < block &&
      !span.flag &&
      !last.lead.flag;
    if (last && (isBeside || isInCrowd)) {
      last.count++;
      last.toMs = Math.max(last.toMs, span.toMs);
      last.right = Math.max(last.right, right);
      if (outranks(span, last.lead)) last.lead = span;
    } else clusters.push((last = { lead: span, count: 1, left, right, fromMs: span.fromMs, toMs: span.toMs }));
  }
  return clusters;
}

function labelFor({ event }: PlacedSpan, widthPx: number): string {
  if (event.kind === 'round' && widthPx < ROUND_LABEL_PX) return String(event.number);
  const agent = event.kind === 'call' && event.subAgent?.name;
  return oneLine(agent ? `${labelOf(event)}: ${agent}` : labelOf(event), LABEL_CHARS);
}

export function marksOf(lanes: readonly SpanLane[], scale: TimeScale, window: Stretch, pixels: number): Lane[] {
  const pixel = Math.max(Number.EPSILON, (scale.position(window.toMs) - scale.position(window.fromMs)) / pixels);

  function markOf({ lead, count, left, right, fromMs, toMs }: Cluster, index: number, lane: Cluster[]): Mark {
    const mark: Mark = { id: lead.event.id, kind: lead.kind, fromMs, toMs, count };
    if (lead.flag) mark.flag = lead.flag;
    // In a sub-agent's one lane, the next bar may cover part of this one.
    const widthPx = (Math.min(right, lane[index + 1]?.left ?? right) - left) / pixel;
    if (count === 1 && widthPx >= LABEL_PX) mark.label = labelFor(lead, widthPx);
    return mark;
  }

  for (let barPx = BAR_PX; ; barPx *= 2) {
    const merged = lanes.map(({ track, index, spans }) => {
      const [grainPx, blockPx] =
        track === 'flags' || track === 'prompts' ? [Math.max(barPx, ICON_PX), 0] : [barPx, BLOCK_PX];
      return { track, index, clusters: cluster(spans, scale, window, grainPx * pixel, blockPx * pixel) };
    });
    if (merged.reduce((sum, { clusters }) => sum + clusters.length, 0) <= MAX_MARKS || barPx > pixels)
      return merged.map(({ track, index, clusters }) => ({ track, index, marks: clusters.map(markOf) }));
  }
}
