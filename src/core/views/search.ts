// The inspector's two questions: which is the nth match, and where are the matches in the text on screen.
import * as z from 'zod';
import { type Filter, filterSchema } from '../analysis/filter';
import type { TraceEvent } from '../model/events';
import { walk } from '../model/placement';
import { cardTexts } from './cards';
import type { Inspection } from './inspection';
import { count, eventId } from './params';
import { type SearchMatch, matchesAt } from './search-match';
import { Matcher, patternSchema, type SearchPattern, searchedSchema, type TextRange } from '../analysis/search/pattern';
import { type Hit, scan } from '../analysis/search/scan';
import type { BodyPart } from './types';

/** The match to start at: the first in this event or after it, or going back, the last in it or before it. */
const startSchema = z.object({ id: eventId, isBack: z.boolean() });
export type SearchStart = z.infer<typeof startSchema>;

export const searchSchema = z.object({
  pattern: patternSchema,
  filter: filterSchema.optional(),
  index: z.union([count, startSchema]),
});
export const matchRangesSchema = z.object({ pattern: patternSchema, texts: z.array(searchedSchema) });

export interface CurrentMatch extends SearchMatch {
  inEvent: number;
  /** The text that holds it, as the row and an editor know it. Null for a name or a detail. */
  holder: BodyPart | null;
}

export interface SearchResult {
  total: number;
  /** How many events hold a match. */
  events: number;
  /** The index that was asked for, or the last one if there are fewer matches. */
  index: number;
  match: CurrentMatch | null;
}

const MAX_HIGHLIGHTS_PER_TEXT = 1000;

/** Stepping from match to match scans nothing again, until the trace changes. */
const lastScans = new WeakMap<Inspection, { key: string; hits: Hit[] }>();

/** It wraps around at either end. */
function indexAt({ trace }: Inspection, hits: Hit[], total: number, { id, isBack }: SearchStart): number {
  let [passed, before] = [0, 0];
  for (const { event } of walk(trace.main.events)) {
    const own = hits[passed]?.event === event ? (hits[passed++]?.count ?? 0) : 0;
    if (event.id === id) return (isBack ? before + own - 1 + total : before) % total;
    before += own;
  }
  return 0;
}

function holderOf(event: TraceEvent, { part, before, text, after }: SearchMatch): BodyPart | null {
  if (part === 'label' || part === 'details') return null;
  if (part !== 'input' || event.kind !== 'call') return part;
  const line = before.slice(before.lastIndexOf('\n') + 1) + (text + after).split('\n', 1).join('');
  for (const each of cardTexts(event)) if (each.text.includes(line)) return each.part;
  return part;
}

export async function hitsOf(
  inspection: Inspection,
  pattern: SearchPattern,
  filter?: Filter,
  signal?: AbortSignal,
): Promise<Hit[]> {
  const key = JSON.stringify([pattern, filter]);
  const last = lastScans.get(inspection);
  const hits = last?.key === key ? last.hits : await scan(inspection.trace, new Matcher(pattern), filter, signal);
  lastScans.set(inspection, { key, hits });
  return hits;
}

export async function search(
  inspection: Inspection,
  { pattern, filter, index: wanted }: z.infer<typeof searchSchema>,
  signal?: AbortSignal,
): Promise<SearchResult> {
  const hits = await hitsOf(inspection, pattern, filter, signal);

  const total = hits.reduce((sum, hit) => sum + hit.count, 0);
  if (total === 0) return { total, events: 0, index: 0, match: null };
  const index = typeof wanted === 'number' ? Math.min(wanted, total - 1) : indexAt(inspection, hits, total, wanted);
  let occurrence = index;
  for (const { event, count: inEvent } of hits) {
    if (occurrence < inEvent) {
      const [match] = matchesAt(new Matcher(pattern), [{ event, occurrence }]);
      return {
        total,
        events: hits.length,
        index,
        match: match ? { ...match, inEvent, holder: holderOf(event, match) } : null,
      };
    }
    occurrence -= inEvent;
  }
  return { total, events: 0, index, match: null };
}

/** The page never runs the user's expression itself: nothing could stop it there. */
export function matchRanges({ pattern, texts }: z.infer<typeof matchRangesSchema>): TextRange[][] {
  const matcher = new Matcher(pattern);
  return matcher.guard(() =>
    texts.map((text) => {
      const ranges: TextRange[] = [];
      for (const range of matcher.ranges(text)) if (ranges.push(range) >= MAX_HIGHLIGHTS_PER_TEXT) break;
      return ranges;
    }),
  );
}
