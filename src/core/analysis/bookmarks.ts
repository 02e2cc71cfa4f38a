// Finds an event again in another reading of its trace. Ids only count events, so any edit above one changes its id.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import { readRange } from '../source/bytes';

/** Plain data that holds no text of the trace, so that a page can keep it across a window reload. */
export const bookmarkSchema = z.object({
  id: z.int().nonnegative(),
  /** Digests: of the file's path and the event's kind, of its call id or time, and of its own source and its neighbours'. */
  sort: z.string(),
  name: z.string().nullable(),
  source: z.string(),
  before: z.string(),
  after: z.string(),
});
export type Bookmark = z.infer<typeof bookmarkSchema>;

/** Of a long value, this much of each end stands for the whole. */
const EDGE_BYTES = 2048;
/** How many events away from its old id an event is looked for. Each candidate costs a read. */
const REACH = 20_000;
/** What each likeness adds to a candidate's score. */
const POINTS = { name: 4, source: 3, before: 1, after: 1, id: 1 };
/** An event that was edited and has no name is still known by two of: its id and its two neighbours. */
const LEAST_SCORE = 2;

function digestOf(...parts: (string | Uint8Array)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('base64url')
    .slice(0, 11);
}

function sourceDigestOf({ ref }: TraceEvent): string {
  const { start, end } = ref.file.spanOf(ref);
  const head = Math.min(end, start + EDGE_BYTES);
  const { bytes } = ref.file;
  return digestOf(readRange(bytes, start, head), readRange(bytes, Math.max(head, end - EDGE_BYTES), end));
}

function scoreOf(wanted: Bookmark, found: Bookmark): number {
  const areNamed = wanted.name !== null && found.name !== null;
  if (areNamed && wanted.name !== found.name && wanted.source !== found.source) return 0;
  const likenesses = Object.keys(POINTS) as (keyof typeof POINTS)[];
  return likenesses.reduce(
    (sum, key) => sum + (found[key] !== null && found[key] === wanted[key] ? POINTS[key] : 0),
    0,
  );
}

function* outwardFrom(id: number): Iterable<number> {
  yield id;
  for (let distance = 1; distance <= REACH; distance++) yield* [id + distance, id - distance];
}

/** The bookmarks of one reading, each worked out once. */
export class Bookmarks {
  private readonly sources = new Map<TraceEvent, string>();
  private readonly sorts = new Map<string, string>();

  constructor(private readonly trace: Trace) {}

  of(event: TraceEvent): Bookmark {
    const { id } = event;
    const name = (event.kind === 'call' ? event.callId : null) ?? event.at;
    return {
      id,
      sort: this.sortOf(event),
      name: name === null ? null : digestOf(String(name)),
      source: this.sourceAt(id),
      before: this.sourceAt(id - 1),
      after: this.sourceAt(id + 1),
    };
  }

  /** The bookmark of the most alike event, the nearest of equals. Null if the event is gone. */
  find(wanted: Bookmark): Bookmark | null {
    const { events } = this.trace;
    const unbeatable = scoreOf(wanted, wanted) - POINTS.id;
    let best = { bookmark: null as Bookmark | null, score: LEAST_SCORE - 1 };
    for (const id of outwardFrom(Math.min(wanted.id, events.length))) {
      const event = events[id];
      if (!event || this.sortOf(event) !== wanted.sort) continue;
      const bookmark = this.of(event);
      const score = scoreOf(wanted, bookmark);
      if (score > best.score) best = { bookmark, score };
      if (score >= unbeatable) break;
    }
    return best.bookmark;
  }

  private sortOf({ kind, ref }: TraceEvent): string {
    const key = `${kind} ${ref.file.path}`;
    let sort = this.sorts.get(key);
    if (sort === undefined) this.sorts.set(key, (sort = digestOf(key)));
    return sort;
  }

  private sourceAt(id: number): string {
    const event = this.trace.events[id];
    if (!event) return '';
    let source = this.sources.get(event);
    if (source === undefined) this.sources.set(event, (source = sourceDigestOf(event)));
    return source;
  }
}
