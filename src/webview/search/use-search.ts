import { type RefObject, useEffect, useMemo, useRef, useState } from 'react';
import type { EventId } from '../../core/model/values';
import type { SearchResult } from '../../core/views/search';
import { useInspector, useStore, useView } from '../state/hooks';
import type { ViewState } from '../state/view-state';
import { useQuery } from '../state/use-query';
import { Highlighter } from './highlighter';
import { jumpToMatch, unfoldTo } from './search-state';

const TYPING_PAUSE_MS = 150;

export interface Search {
  /** Undefined while a new search runs. */
  result: SearchResult | undefined;
  error: string | null;
  change: (change: Partial<Pick<ViewState['search'], 'text' | 'matchCase' | 'isRegex'>>) => void;
  step: (by: 1 | -1) => void;
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** The selected event if it is on screen, or else the one at the top. */
function placeIn(root: Element | null | undefined): EventId | null {
  const frame = root?.querySelector('.row-list')?.getBoundingClientRect();
  if (!root || !frame) return null;
  const onScreen = [...root.querySelectorAll<HTMLElement>('.row')].filter((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return bottom > frame.top && top < frame.bottom;
  });
  const row = onScreen.find((each) => each.ariaCurrent) ?? onScreen[0];
  return row ? Number(row.dataset.eventId) : null;
}

/** Runs the view's search, and leads the transcript that `bar` stands in to the current match. */
export function useSearch(bar: RefObject<HTMLElement | null>): Search {
  const inspector = useInspector();
  const { text: typed, matchCase, isRegex, index } = useView((view) => view.search);
  const filter = useView((view) => view.filter) ?? undefined;
  const isTyping = useSettled(typed) !== typed;
  const text = isTyping ? '' : typed;
  const pattern = useMemo(() => (text ? { text, matchCase, isRegex } : null), [text, matchCase, isRegex]);
  const { data, error } = useQuery('search', pattern && { pattern, filter, index });

  // The count stays while the next match is on its way.
  const key = JSON.stringify([pattern, filter]);
  const [last, setLast] = useState<{ key: string; result: SearchResult }>();
  if (data && data !== last?.result) setLast({ key, result: data });
  const result = error !== null ? undefined : (data ?? (last?.key === key ? last.result : undefined));

  const highlighter = useRef<Highlighter>(null);
  const hasMatches = Boolean(result?.total);
  useEffect(() => {
    const root = bar.current?.parentElement;
    if (!pattern || !root || !hasMatches) return;
    const started = (highlighter.current = new Highlighter(inspector, root, pattern));
    inspector.matches.update({ pattern });
    return () => {
      inspector.matches.update({ pattern: null });
      started.stop();
      highlighter.current = null;
    };
  }, [inspector, bar, pattern, hasMatches]);

  // Only the user's own doing moves the list: not a reload, a change of tab or a trace that grows.
  const jumps = useStore(inspector.matches, (matches) => matches.jumps);
  const jumpsDone = useRef(jumps);
  useEffect(() => {
    if (!data) return;
    const { match } = data;
    const isJump = jumpsDone.current !== jumps;
    jumpsDone.current = jumps;
    if (match && isJump) {
      unfoldTo(inspector, match);
      const isAtHand = bar.current?.parentElement?.querySelector(`[aria-current][data-event-id="${match.id}"]`);
      if (!isAtHand) inspector.reveal(match.id, { focus: false });
    }
    highlighter.current?.setMatch(match, isJump);
  }, [inspector, bar, data, jumps]);

  return {
    result,
    error,
    change(change) {
      const id = placeIn(bar.current?.parentElement);
      jumpToMatch(inspector, { ...change, index: id === null ? 0 : { id, isBack: false } });
    },
    step(by) {
      if (!result?.total) return;
      const { selected } = inspector.view.value;
      const { total, match } = result;
      const current = typeof index === 'number' ? Math.min(index, total - 1) : result.index;
      // The reader has picked another event since the last match.
      const hasMoved = jumpsDone.current === jumps && selected !== null && selected !== match?.id;
      jumpToMatch(inspector, { index: hasMoved ? { id: selected, isBack: by < 0 } : (current + by + total) % total });
    },
  };
}
