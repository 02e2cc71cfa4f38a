// Which events the timeline shows.
import type { TraceEvent } from '../../model/events';
import { walk } from '../../model/placement';
import type { MarkerType } from '../../model/values';
import { severityOn } from '../findings';
import type { Inspection } from '../inspection';
import { hasFailed } from '../row-list';
import type { Flag, SpanKind } from './views';

export interface Span {
  event: TraceEvent;
  kind: SpanKind;
  depth: number;
  flag: Flag | null;
  /** Since the start of the run; null without a start. Without a duration, `toMs` equals `fromMs`. */
  fromMs: number | null;
  toMs: number;
}

export interface PlacedSpan extends Span {
  fromMs: number;
}

const TURNING_POINTS = new Set<MarkerType | undefined>(['interruption', 'refusal', 'rewind']);

export function isPlaced(span: Span): span is PlacedSpan {
  return span.fromMs !== null;
}

export function isWork({ kind }: Span): boolean {
  return kind === 'round' || kind === 'call' || kind === 'agent' || kind === 'step';
}

function kindOf(event: TraceEvent): SpanKind | null {
  const marker = event.extra?.marker;
  if (event.kind === 'round' || event.kind === 'step') return event.kind;
  if (event.kind === 'call') return event.subAgent?.events.length ? 'agent' : 'call';
  if (marker === 'compaction') return 'compaction';
  if ((event.kind === 'user' || marker === 'command') && !event.thread.parent) return 'prompt';
  return TURNING_POINTS.has(marker) ? 'other' : null;
}

function listSpans(inspection: Inspection): Span[] {
  const { trace } = inspection;
  const severityOf = severityOn(inspection);
  const spans: Span[] = [];
  for (const { event, depth } of walk(trace.main.events)) {
    const severity = severityOf(event);
    const flag = severity !== 'error' && hasFailed(event) ? 'failed' : severity;
    const kind = kindOf(event) ?? (flag && 'other');
    if (!kind) continue;
    const fromMs = trace.firstAt === null ? null : trace.offsetOf(event.at);
    spans.push({ event, kind, depth, flag, fromMs, toMs: (fromMs ?? 0) + (event.durationMs ?? 0) });
  }
  return spans;
}

/** In reading order: the work, what steered it, and any other event that has a problem. */
export function spansOf(inspection: Inspection): Span[] {
  return inspection.remember('timeline spans', () => listSpans(inspection));
}
