import { type Call, Fold, type Thread, type TraceEvent } from './events';
import type { Trace } from './trace';

/** Gives the event its id's slot and its row, under `host` or in its thread. Neighbouring notes share a fold. */
export function place<T extends TraceEvent>(trace: Trace, event: T, host: Call | null): T {
  trace.events.push(event);
  const list = host ? (host.children ??= []) : event.thread.events;
  event.parent = host ?? event.thread.call;
  const last = list.at(-1);
  if (event.kind === 'note' && (last?.kind === 'note' || last?.kind === 'fold')) {
    const fold = last.kind === 'fold' ? last : foldAround(trace, last, event.thread);
    list[list.length - 1] = fold;
    event.parent = fold;
    fold.children.push(event);
  } else list.push(event);
  return event;
}

function foldAround(trace: Trace, first: TraceEvent, thread: Thread): Fold {
  const fold = new Fold(trace.events.length, first.ref, thread, first.at);
  fold.parent = first.parent;
  fold.abandoned = first.abandoned;
  fold.children = [first];
  first.parent = fold;
  trace.events.push(fold);
  return fold;
}

export function siblingsOf(trace: Trace, event: TraceEvent): TraceEvent[] {
  return event.parent?.children ?? trace.main.events;
}

/** Takes away the row of a result whose call has turned up, and lets its id lead to the call. */
export function absorb(trace: Trace, result: TraceEvent, call: Call): void {
  const list = siblingsOf(trace, result);
  const index = list.lastIndexOf(result);
  if (index >= 0) list.splice(index, 1);
  trace.events[result.id] = call;
}

/** Every event once, in the order of its id. */
export function* eachEvent(trace: Trace, fromId = 0): Iterable<TraceEvent> {
  for (let id = fromId; id < trace.events.length; id++) {
    const event = trace.events[id];
    if (event?.id === id) yield event;
  }
}

/** The events of `list` and all beneath them in reading order, without recursion: the file sets the depth. */
export function* walk(
  list: readonly TraceEvent[],
  descend: (event: TraceEvent) => boolean = () => true,
): Iterable<{ event: TraceEvent; depth: number }> {
  const stack = [list.values()];
  for (let level; (level = stack.at(-1));) {
    const { value: event } = level.next();
    if (!event) {
      stack.pop();
      continue;
    }
    yield { event, depth: stack.length - 1 };
    if ('children' in event && event.children?.length && descend(event)) stack.push(event.children.values());
  }
}
