// The timeline's rows: one for each span in the window, in reading order.
import type { Stretch } from '../../analysis/time/stretches';
import { dotted, oneLine } from '../../display/text';
import { readBody } from '../../model/body';
import { readableOf } from '../../model/content';
import { statusOf, type TraceEvent } from '../../model/events';
import type { Trace } from '../../model/trace';
import type { EventId } from '../../model/values';
import { narrowHeadline } from '../cards';
import { severityOn } from '../findings';
import type { Inspection } from '../inspection';
import { badgeOf, labelOf, timedOf } from '../lines';
import { isPlaced, listSpans, type TimeSpan } from '../../analysis/time/spans';
import type { Paged } from '../types';
import type { SpanPosition, SpanRow } from './types';

export function spansOf(inspection: Inspection): TimeSpan[] {
  return inspection.remember('timeline spans', () => listSpans(inspection.trace, severityOn(inspection)));
}

/** No window is the whole run, which also holds the spans that have no start. */
function spansIn(inspection: Inspection, window: Stretch | null): TimeSpan[] {
  const spans = spansOf(inspection);
  if (!window) return spans;
  return spans.filter(({ fromMs, toMs }) => fromMs !== null && fromMs <= window.toMs && toMs >= window.fromMs);
}

function detailOf(trace: Trace, event: TraceEvent): string {
  if (event.kind === 'call') return narrowHeadline(event);
  if (event.kind === 'user' || (event.kind === 'marker' && event.extra?.marker === 'command'))
    return readableOf(readBody(event.body)).text;
  if (event.kind !== 'round') return '';
  return dotted(
    event.thread.parent && event.thread.name,
    trace.models.size > 1 && event.model,
    event.status !== 'completed' && event.status,
  );
}

function rowOf(trace: Trace, { event, kind, depth, flag, fromMs }: TimeSpan): SpanRow {
  return {
    ...timedOf(trace, event),
    startMs: fromMs,
    id: event.id,
    kind,
    depth,
    label: labelOf(event),
    detail: oneLine(detailOf(trace, event)),
    badge: badgeOf(event),
    status: event.kind === 'call' ? statusOf(event) : null,
    flag,
  };
}

export function spanPage(
  inspection: Inspection,
  { window, offset, limit }: { window: Stretch | null; offset: number; limit: number },
): Paged<SpanRow> {
  const spans = spansIn(inspection, window);
  // A window that has just narrowed may hold fewer rows than the page has scrolled past.
  const start = offset < spans.length ? offset : Math.max(0, spans.length - limit);
  const rows = spans.slice(start, start + limit).map((span) => rowOf(inspection.trace, span));
  return { total: spans.length, offset: start, rows };
}

/** The event's row. A text or reasoning has none, and gets the nearest row before it in its conversation. */
export function spanOf(inspection: Inspection, { window, id }: { window: Stretch | null; id: EventId }): SpanPosition {
  const target = inspection.event(id);
  const spans = spansOf(inspection);
  // Ids are not in reading order where work joins an earlier call, so the event's own row is looked for first.
  const nearest =
    spans.find(({ event }) => event === target) ??
    spans.findLast(({ event }) => event.thread === target.thread && event.id <= target.id);
  const index = nearest ? spansIn(inspection, window).indexOf(nearest) : -1;
  const stretch = nearest && isPlaced(nearest) ? { fromMs: nearest.fromMs, toMs: nearest.toMs } : null;
  return { index: index < 0 ? null : index, stretch };
}
