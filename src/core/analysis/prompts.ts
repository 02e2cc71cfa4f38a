// The person's prompts to the main agent, which divide a run into turns.
import type { Entry, TraceEvent } from '../model/events';
import { eachEvent } from '../model/placement';
import type { Trace } from '../model/trace';

export function isPrompt(event: TraceEvent): event is Entry {
  return event.kind === 'user' && event.thread.parent === null;
}

const known = new WeakMap<Trace, { prompts: Entry[]; eventsSeen: number }>();

/** In the order of their ids. Of a growing trace, only the new events are looked at. */
export function promptsOf(trace: Trace): readonly Entry[] {
  const { prompts, eventsSeen } = known.get(trace) ?? { prompts: [], eventsSeen: 0 };
  for (const event of eachEvent(trace, eventsSeen)) if (isPrompt(event)) prompts.push(event);
  known.set(trace, { prompts, eventsSeen: trace.events.length });
  return prompts;
}
