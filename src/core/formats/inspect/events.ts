import { epochMs, type Timing } from '../../model/clock';
import type { Node } from '../../source/node';
import { secondsAt } from '../shared/nodes';

/** The timed record of a sample. */
export interface Events {
  requests: Node[];
  /** The requests that a scorer made. */
  graders: Set<Node>;
  /** By call id, in order, as some providers use an id again. */
  toolEvents: Map<string, Node[]>;
}

/** Older logs nest the events of a tool or a subtask inside it. */
function flatten(events: Node): Node[] {
  return events.items().flatMap((event) => [event, ...flatten(event.at('events'))]);
}

export function timingOf(event: Node): Timing {
  const [at, end] = [epochMs(event.at('timestamp').value), epochMs(event.at('completed').value)];
  const measured = secondsAt(event.at('output', 'time')) ?? secondsAt(event.at('working_time'));
  if (measured !== null) return { at, durationMs: measured, basis: 'measured' };
  return { at, durationMs: at !== null && end !== null ? end - at : null, basis: 'elapsed' };
}

export function eventsOf(sample: Node): Events {
  const { requests, graders, toolEvents }: Events = { requests: [], graders: new Set(), toolEvents: new Map() };
  let isScoring = false;
  for (const event of [...flatten(sample.at('events')), ...flatten(sample.at('transcript', 'events'))]) {
    const [kind, id = ''] = [event.at('event').value, event.at('id').string];
    isScoring ||= event.at('type').value === 'scorer';
    if (kind === 'tool') toolEvents.set(id, [...(toolEvents.get(id) ?? []), event]);
    if (kind === 'model') requests.push(event);
    if (kind === 'model' && isScoring) graders.add(event);
  }
  return { requests, graders, toolEvents };
}
