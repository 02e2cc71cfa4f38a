// What of the lanes can be seen in one window, at one width.
import { oneLine } from '../../display/text';
import type { Stretch, TimeScale } from '../../display/time-scale';
import { labelOf } from '../lines';
import type { SpanLane } from './lanes';
import type { PlacedSpan } from './spans';
import { lengthOf } from './stretches';
import type { Flag, Lane, Mark } from './views';

/** Keeps an answer near 100 KB, and the page's elements few. */
export const MAX_MARKS = 900;
/** The narrowest bar that the page draws, and the width of an icon. */
const BAR_PX = 2;
const ICON_PX = 16;
const LABEL_PX = 36;
const LABEL_CHARS = 40;

const FLAG_RANK: Record<Flag, number> = { warning: 1, failed: 2, error: 3 };

interface Cluster extends Stretch {
  /** The span that stands for it. */
  lead: PlacedSpan;
  count: number;
  /** Its start as a position, cut to the window. */
  left: number;
}

function outranks(span: PlacedSpan, lead: PlacedSpan): boolean {
  const rank = ({ flag }: PlacedSpan): number => (flag ? FLAG_RANK[flag] : 0);
  return (rank(span) - rank(lead) || lengthOf(span) - lengthOf(lead)) > 0;
}

/** At most two clusters start within any `grain`: one of slivers, and one wide bar after it. */
function cluster(spans: readonly PlacedSpan[], scale: TimeScale, window: Stretch, grain: number): Cluster[] {
  const clusters: Cluster[] = [];
  let last: Cluster | undefined;
  for (const span of spans) {
    if (span.fromMs > window.toMs) break;
    if (span.toMs < window.fromMs) continue;
    const left = scale.position(Math.max(span.fromMs, window.fromMs));
    const isSliver = scale.position(span.toMs) - left < grain;
    if (last && left - last.left < grain && (isSliver || span.fromMs < last.toMs)) {
      last.count++;
      last.toMs = Math.max(last.toMs, span.toMs);
      if (outranks(span, last.lead)) last.lead = span;
    } else clusters.push((last = { lead: span, count: 1, left, fromMs: span.fromMs, toMs: span.toMs }));
  }
  return clusters;
}

export function marksOf(lanes: readonly SpanLane[], scale: TimeScale, window: Stretch, pixels: number): Lane[] {
  const pixel = Math.max(Number.EPSILON, (scale.position(window.toMs) - scale.position(window.fromMs)) / pixels);

  function markOf({ lead, count, left, fromMs, toMs }: Cluster): Mark {
    const mark: Mark = { id: lead.event.id, kind: lead.kind, fromMs, toMs, count };
    if (lead.flag) mark.flag = lead.flag;
    if (count === 1 && scale.position(toMs) - left >= LABEL_PX * pixel)
      mark.label = oneLine(labelOf(lead.event), LABEL_CHARS);
    return mark;
  }

  for (let barPx = BAR_PX; ; barPx *= 2) {
    const merged = lanes.map(({ track, index, spans }) => {
      const grainPx = track === 'flags' || track === 'prompts' ? Math.max(barPx, ICON_PX) : barPx;
      return { track, index, clusters: cluster(spans, scale, window, grainPx * pixel) };
    });
    if (merged.reduce((sum, { clusters }) => sum + clusters.length, 0) <= MAX_MARKS || barPx > pixels)
      return merged.map(({ track, index, clusters }) => ({ track, index, marks: clusters.map(markOf) }));
  }
}
