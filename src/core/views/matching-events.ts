// What `agent-trace search` lists.
import { positionOf } from '../analysis/location';
import type { Matcher } from '../analysis/search/pattern';
import { type Hit, scan } from '../analysis/search/scan';
import { headOf, tailOf } from '../display/text';
import type { Trace } from '../model/trace';
import type { EventKind } from '../model/values';
import { labelOf } from './lines';
import { matchesAt, type SearchMatch } from './search-match';

export interface MatchingEvent {
  kind: EventKind;
  /** Its first match, with the text before and after. */
  excerpt: [before: string, match: string, after: string];
  line: number;
  column: number;
  path: string;
  label: string;
  part: SearchMatch['part'];
  matches: number;
}

const CONTEXT_CHARS = 60;
const HITS_PER_BATCH = 200;

function describe({ event, count }: Hit, { before, text, after, part }: SearchMatch): MatchingEvent {
  const lead = before.length > CONTEXT_CHARS ? `…${tailOf(before, CONTEXT_CHARS)}` : before;
  const rest = after.length > CONTEXT_CHARS ? `${headOf(after, CONTEXT_CHARS)}…` : after;
  return {
    kind: event.kind,
    excerpt: [lead, text, rest],
    ...positionOf(event),
    path: event.ref.file.path,
    label: labelOf(event),
    part,
    matches: count,
  };
}

function* described(hits: readonly Hit[], matcher: Matcher): Iterable<MatchingEvent> {
  for (let start = 0; start < hits.length; start += HITS_PER_BATCH) {
    const batch = hits.slice(start, start + HITS_PER_BATCH).map((hit) => ({ ...hit, occurrence: 0 }));
    const firsts = matchesAt(matcher, batch);
    for (const [index, hit] of batch.entries()) if (firsts[index]) yield describe(hit, firsts[index]);
  }
}

/** The texts are read again as the list is walked. */
export async function matchingEvents(trace: Trace, matcher: Matcher): Promise<Iterable<MatchingEvent>> {
  return described(await scan(trace, matcher), matcher);
}

/** An element of `search --json`. */
export function matchEntry(event: MatchingEvent): object {
  return { ...event, excerpt: event.excerpt.join('') };
}
