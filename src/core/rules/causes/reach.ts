import { countWhile } from '../../lists';
import type { TraceEvent } from '../../model/events';
import type { Trace } from '../../model/trace';
import type { EventId } from '../../model/values';
import type { SourceFile } from '../../source/file';
import type { Ref } from '../../source/node';

/** Both ends are inside. */
export interface Reach {
  from: number;
  to: number;
}

export const EVERYWHERE: Reach = { from: -Infinity, to: Infinity };
export const NOWHERE: Reach = { from: Infinity, to: -Infinity };

/** Answers in logarithmic time whether any of some stretches touches another. */
export class Stretches {
  /** By start; each `to` is the furthest end so far. */
  private readonly sorted: Reach[] = [];

  constructor(stretches: readonly Reach[]) {
    let furthest = -Infinity;
    for (const { from, to } of stretches.toSorted((a, b) => a.from - b.from)) {
      this.sorted.push({ from, to: (furthest = Math.max(furthest, to)) });
    }
  }

  touches({ from, to }: Reach): boolean {
    if (from > to) return false;
    const last = this.sorted[countWhile(this.sorted, (stretch) => stretch.from <= to) - 1];
    return last !== undefined && last.to >= from;
  }
}

/** Where a trace has no rounds, this many events to either side are neighbours. */
const NEIGHBOURS = 2;
const MAX_SKIPPED_NOTES = 50;
const MAX_SKIPPED_ROUNDS = 500;

function isAside(event: TraceEvent | undefined): boolean {
  return event?.kind === 'note' || event?.kind === 'fold' || event?.extra?.marker === 'damage';
}

/** The round that holds an event, with the gap before it, where its first record would have been. */
export function roundAround({ rounds, events }: Trace, id: EventId): Reach {
  if (rounds.length === 0) return { from: id - NEIGHBOURS, to: id + NEIGHBOURS };
  const next = countWhile(rounds, (round) => round.id <= id);
  // A sub-agent's rounds can stand between a call and its result.
  const thread = events[id]?.thread;
  let own = next - 1;
  while (own > 0 && next - own < MAX_SKIPPED_ROUNDS && rounds[own]?.thread !== thread) own--;
  const start = rounds[own]?.id ?? 0;
  let from = start - 1;
  while (start - from < MAX_SKIPPED_NOTES && isAside(events[from])) from--;
  return { from, to: (rounds[next]?.id ?? Infinity) - 1 };
}

/** Finds the event at or before a place in a file. Built only once a trace has a fault that needs it. */
export class EventLocator {
  private readonly byFile = new Map<SourceFile, TraceEvent[]>();
  private seen = 0;

  constructor(private readonly trace: Trace) {}

  idAt(ref: Ref): EventId {
    this.catchUp();
    const events = this.byFile.get(ref.file) ?? [];
    const before = countWhile(events, (event) => event.ref.start <= ref.start);
    return events[Math.max(0, before - 1)]?.id ?? 0;
  }

  /** The events that were read from a stretch of a file or, if there are none, the one before it. */
  reachOf(extent: Ref): Reach {
    const to = this.idAt({ ...extent, start: extent.end - 1 });
    const events = this.byFile.get(extent.file) ?? [];
    const first = events[countWhile(events, (event) => event.ref.start < extent.start)];
    const from = first && first.ref.start < extent.end ? first.id : to;
    return { from: Math.min(from, to), to: Math.max(from, to) };
  }

  private catchUp(): void {
    const { events } = this.trace;
    if (this.seen === events.length) return;
    const unsorted = new Set<TraceEvent[]>();
    for (let event; (event = events[this.seen]); this.seen++) {
      if (event.kind === 'fold') continue;
      const list = this.byFile.get(event.ref.file) ?? [];
      if (list.length === 0) this.byFile.set(event.ref.file, list);
      if (event.ref.start < (list.at(-1)?.ref.start ?? 0)) unsorted.add(list);
      list.push(event);
    }
    for (const list of unsorted) list.sort((a, b) => a.ref.start - b.ref.start);
  }
}
