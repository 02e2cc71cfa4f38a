// Which events the timeline shows.
import { childrenOf, type TraceEvent } from '../../model/events';
import { walk } from '../../model/placement';
import type { Trace } from '../../model/trace';
import type { MarkerType } from '../../model/values';
import { hasFailed } from '../filter';
import { isWait } from './waits';

/** `agent` is a call that holds a sub-agent's work, and `wait` one that only waited for the person. */
export type SpanKind = 'round' | 'call' | 'agent' | 'wait' | 'step' | 'prompt' | 'compaction' | 'other';

/** The worst that is known of an event: a finding's severity, or that it failed. */
export type Flag = 'error' | 'failed' | 'warning';

export interface TimeSpan {
  event: TraceEvent;
  kind: SpanKind;
  /** A call is one deeper than its round, and a sub-agent's work one deeper than its call. */
  depth: number;
  flag: Flag | null;
  /** Since the start of the run; null without a start. Without a duration, `toMs` equals `fromMs`. */
  fromMs: number | null;
  toMs: number;
}

export interface PlacedSpan extends TimeSpan {
  fromMs: number;
}

const TURNING_POINTS = new Set<MarkerType | undefined>(['interruption', 'refusal', 'rewind']);

export function isPlaced(span: TimeSpan): span is PlacedSpan {
  return span.fromMs !== null;
}

export function isWork({ kind, event }: TimeSpan): boolean {
  // Many logs tell only when a compaction ended.
  return kind === 'compaction' ? event.durationMs !== null : kind !== 'prompt' && kind !== 'other';
}

function kindOf(event: TraceEvent): SpanKind | null {
  const marker = event.extra?.marker;
  if (event.kind === 'round' || event.kind === 'step') return event.kind;
  if (event.kind === 'call') return event.subAgent?.events.length ? 'agent' : isWait(event) ? 'wait' : 'call';
  if (marker === 'compaction') return 'compaction';
  if ((event.kind === 'user' || marker === 'command') && !event.thread.parent) return 'prompt';
  return TURNING_POINTS.has(marker) ? 'other' : null;
}

/** In reading order: the work, what steered it, and any other event that has a problem. */
export function listSpans(trace: Trace, severityOf: (event: TraceEvent) => 'error' | 'warning' | null): TimeSpan[] {
  const spans: TimeSpan[] = [];
  const hostDepths = new Map<TraceEvent | null, number>();
  for (const { event } of walk(trace.main.events)) {
    const isUnderRound = event.kind === 'call' && event.round?.parent === event.parent;
    const depth = (hostDepths.get(event.parent) ?? -1) + 1 + Number(isUnderRound);
    if (childrenOf(event).length > 0) hostDepths.set(event, depth);
    const severity = severityOf(event);
    const flag = severity !== 'error' && hasFailed(event) ? 'failed' : severity;
    const kind = kindOf(event) ?? (flag && 'other');
    if (!kind) continue;
    const fromMs = trace.firstAt === null ? null : trace.offsetOf(event.at);
    spans.push({ event, kind, depth, flag, fromMs, toMs: (fromMs ?? 0) + (event.durationMs ?? 0) });
  }
  return spans;
}
