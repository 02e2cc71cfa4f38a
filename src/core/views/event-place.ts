import { positionOf } from '../analysis/location';
import type { TraceEvent } from '../model/events';
import type { EventId } from '../model/values';

/** An event, and where it starts. */
export interface EventPlace {
  event: EventId;
  path: string;
  line: number;
}

export function eventPlaceOf(event: Pick<TraceEvent, 'id' | 'ref'>): EventPlace {
  return { event: event.id, path: event.ref.file.path, line: positionOf(event).line };
}
