import { headOf, tailOf } from '../display/text';
import { readBody } from '../model/body';
import type { TraceEvent } from '../model/events';
import type { EventId } from '../model/values';
import { MESSAGE_CHARS, TAIL_CHARS } from './excerpt';
import type { Matcher } from '../analysis/search/pattern';
import { type SearchedPart, textsOf } from '../analysis/search/texts';

export interface SearchMatch {
  id: EventId;
  part: SearchedPart;
  /** Its number among the event's matches, from 0. */
  occurrence: number;
  /** Its line within its text, from 1. */
  line: number;
  before: string;
  text: string;
  after: string;
  /** It lies in the gap that "Show all" leaves. */
  isFar: boolean;
}

const CONTEXT_CHARS = 300;
const MAX_MATCH_CHARS = 2000;

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** For each event, its match of that number with the text around it, or null if it has fewer. */
export function matchesAt(
  matcher: Matcher,
  wanted: { event: TraceEvent; occurrence: number }[],
): (SearchMatch | null)[] {
  const read = wanted.map(({ event, occurrence }) => ({ id: event.id, occurrence, texts: textsOf(event, readBody) }));
  return matcher.guard(() =>
    read.map(({ id, occurrence, texts }) => {
      let passed = 0;
      for (const { part, text, isProse } of texts) {
        for (const [start, end] of matcher.ranges({ text, isProse })) {
          if (passed++ < occurrence) continue;
          const shown = headOf(text.slice(start, end), MAX_MATCH_CHARS);
          return {
            id,
            part,
            occurrence,
            line: lineAt(text, start),
            before: tailOf(text.slice(0, start), CONTEXT_CHARS),
            text: shown,
            after: headOf(text.slice(start + shown.length), CONTEXT_CHARS),
            isFar: start + shown.length > MESSAGE_CHARS && (part === 'body' || start < text.length - TAIL_CHARS),
          };
        }
      }
      return null;
    }),
  );
}
