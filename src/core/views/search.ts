// The inspector's two questions: which is the nth match, and where are the matches in the text on screen.
import * as z from 'zod';
import { filterSchema } from '../analysis/filter';
import type { Inspection } from './inspection';
import { count } from './params';
import { type SearchMatch, matchesAt } from './search-match';
import { Matcher, patternSchema, type TextRange } from '../analysis/search/pattern';
import { type Hit, scan } from '../analysis/search/scan';

export const searchSchema = z.object({ pattern: patternSchema, filter: filterSchema.optional(), index: count });
export const highlightsSchema = z.object({ pattern: patternSchema, texts: z.array(z.string()) });

export interface SearchResult {
  total: number;
  /** How many events hold a match. */
  events: number;
  /** The index that was asked for, or the last one if there are fewer matches. */
  index: number;
  match: (SearchMatch & { inEvent: number }) | null;
}

const MAX_HIGHLIGHTS_PER_TEXT = 1000;

/** Stepping from match to match scans nothing again, until the trace changes. */
const lastScans = new WeakMap<Inspection, { key: string; hits: Hit[] }>();

export async function search(
  inspection: Inspection,
  { pattern, filter, index: wanted }: z.infer<typeof searchSchema>,
  signal?: AbortSignal,
): Promise<SearchResult> {
  const matcher = new Matcher(pattern);
  const key = JSON.stringify([pattern, filter]);
  const last = lastScans.get(inspection);
  const hits = last?.key === key ? last.hits : await scan(inspection.trace, matcher, filter, signal);
  lastScans.set(inspection, { key, hits });

  const total = hits.reduce((sum, hit) => sum + hit.count, 0);
  const index = Math.max(0, Math.min(wanted, total - 1));
  let occurrence = index;
  for (const { event, count: inEvent } of hits) {
    if (occurrence < inEvent) {
      const [match] = matchesAt(matcher, [{ event, occurrence }]);
      return { total, events: hits.length, index, match: match ? { ...match, inEvent } : null };
    }
    occurrence -= inEvent;
  }
  return { total, events: 0, index, match: null };
}

/** The page never runs the user's expression itself: nothing could stop it there. */
export function highlights({ pattern, texts }: z.infer<typeof highlightsSchema>): TextRange[][] {
  const matcher = new Matcher(pattern);
  return matcher.guard(() =>
    texts.map((text) => {
      const ranges: TextRange[] = [];
      for (const range of matcher.ranges(text)) if (ranges.push(range) >= MAX_HIGHLIGHTS_PER_TEXT) break;
      return ranges;
    }),
  );
}
