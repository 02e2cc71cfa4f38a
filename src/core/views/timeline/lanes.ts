// Puts work that overlaps in time into lanes.
import type { Stretch } from '../../analysis/time/stretches';
import { isWork, type PlacedSpan, type SpanKind } from '../../analysis/time/spans';
import { groupBy } from '../../lists';
import type { Thread } from '../../model/events';
import type { TrackName } from './types';

/** More would push the waterfall off the screen, so the last lane takes whatever is left. */
const MAX_LANES = 6;

export interface SpanLane {
  track: TrackName;
  index: number;
  /** By their start. */
  spans: PlacedSpan[];
}

/** Each item goes into the first lane that is free at its start. */
function pack<T extends Stretch>(items: readonly T[]): T[][] {
  const lanes: { freeAt: number; items: T[] }[] = [];
  for (const item of items) {
    let lane = lanes.find(({ freeAt }) => freeAt <= item.fromMs) ?? lanes[MAX_LANES - 1];
    if (!lane) lanes.push((lane = { freeAt: item.toMs, items: [] }));
    lane.items.push(item);
    lane.freeAt = Math.max(lane.freeAt, item.toMs);
  }
  return lanes.map((lane) => lane.items);
}

function byStart(a: Stretch, b: Stretch): number {
  return a.fromMs - b.fromMs;
}

/** A sub-agent keeps one lane from its start to its end, so that agents that run side by side can be followed. */
function packAgents(spans: readonly PlacedSpan[]): PlacedSpan[][] {
  const agents = new Map<Thread, Stretch & { spans: PlacedSpan[] }>();
  for (const span of spans) {
    const agent = agents.get(span.event.thread) ?? { fromMs: span.fromMs, toMs: span.toMs, spans: [] };
    agent.toMs = Math.max(agent.toMs, span.toMs);
    agent.spans.push(span);
    agents.set(span.event.thread, agent);
  }
  return pack([...agents.values()]).map((lane) => lane.flatMap((agent) => agent.spans).sort(byStart));
}

/** The kind whose track it is drawn in. `agent` stands for all that sub-agents did. */
function groupOf(span: PlacedSpan): SpanKind {
  if (span.event.thread.parent) return isWork(span) ? 'agent' : 'other';
  return span.kind === 'agent' ? 'call' : span.kind === 'compaction' && !isWork(span) ? 'prompt' : span.kind;
}

export function lanesOf(placed: readonly PlacedSpan[]): SpanLane[] {
  const spans = placed.toSorted(byStart);
  const groups = groupBy(spans, groupOf);
  const own = (kind: SpanKind): PlacedSpan[] => groups.get(kind) ?? [];
  const instants = (some: PlacedSpan[]): PlacedSpan[][] =>
    some.length > 0 ? [some.map((span) => ({ ...span, toMs: span.fromMs }))] : [];

  const tracks: [TrackName, PlacedSpan[][]][] = [
    ['prompts', instants(own('prompt'))],
    ['waits', pack(own('wait'))],
    ['model', pack(own('round'))],
    ['compactions', pack(own('compaction'))],
    ['tools', pack(own('call'))],
    ['steps', pack(own('step'))],
    ['agents', packAgents(own('agent'))],
    ['flags', instants(spans.filter(({ flag }) => flag))],
  ];
  return tracks.flatMap(([track, lanes]) => lanes.map((inLane, index) => ({ track, index, spans: inLane })));
}
