import './RowList.css';
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactElement,
  type ReactNode,
} from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { useTooltipController } from '../controls/Tooltip';
import { useInspector, useStore, useView } from '../state/hooks';
import { EndFollower } from './end-follower';
import { EventRow } from './EventRow';
import { handleKey } from './keys';
import type { Landing, RowFeed } from './row-feed';
import { WINDOW_ROWS } from './row-window';

const ROW_ESTIMATE_PX = 40;
/** A revealed row keeps this much of what led to it on screen. */
const CONTEXT_PX = 72;
const PAST_THE_END_PX = 1_000_000;
const FOCUS_FRAMES = 30;

function scrollTo(list: VirtualizerHandle, index: number, { how, offset }: Landing): void {
  if (how === 'top') return list.scrollToIndex(index, { align: 'start', offset });
  if (how === 'end') return list.scrollToIndex(index, { align: 'end', offset: PAST_THE_END_PX });
  const top = list.getItemOffset(index) - list.scrollOffset;
  const size = list.getItemSize(index);
  if (how === 'step') return list.scrollToIndex(index, { align: size > list.viewportSize ? 'start' : 'nearest' });
  // Its card is about to open, so a row low on the screen has to move too.
  const context = list.viewportSize < 4 * CONTEXT_PX ? 0 : CONTEXT_PX;
  if (top < 0 || top > list.viewportSize / 3) list.scrollToIndex(index, { align: 'start', offset: -context });
}

/** A row can take the focus only once the list has measured and shown it, a frame or more after it is asked to. */
function focusSelectedRow(scroller: HTMLElement, then: () => void): () => void {
  let frame = 0;
  function attempt(left: number): void {
    const row = scroller.querySelector<HTMLElement>('[aria-current="true"]');
    row?.focus({ preventScroll: true });
    if (row && row === document.activeElement) then();
    else if (left > 0) frame = requestAnimationFrame(() => attempt(left - 1));
  }
  attempt(FOCUS_FRAMES);
  return () => cancelAnimationFrame(frame);
}

/** The scrolling list: it draws the feed's rows, and tells the feed what is on screen. */
export function RowList({ feed, total, showModels }: { feed: RowFeed; total: number; showModels: boolean }): ReactNode {
  const inspector = useInspector();
  const tooltips = useTooltipController();
  const { rows, windowStart, landing } = useStore(feed, (listing) => listing);
  const selectedIndex = feed.indexOf(useView((view) => view.selected));
  const [firstVisible, setFirstVisible] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const end = useRef<EndFollower>(null);
  const hasJumped = useRef(false);
  const length = Math.max(0, Math.min(WINDOW_ROWS, total - windowStart));
  const slots = useMemo<ArrayLike<undefined>>(() => ({ length }), [length]);

  function report(): void {
    if (!list.current?.viewportSize) return;
    const { scrollOffset, viewportSize } = list.current;
    const top = list.current.findItemIndex(scrollOffset);
    setFirstVisible(windowStart + top);
    feed.scrolled({
      first: windowStart + top,
      last: windowStart + list.current.findItemIndex(scrollOffset + viewportSize),
      offset: scrollOffset - list.current.getItemOffset(top),
      atEnd: windowStart + length >= total && Boolean(end.current?.isAtEnd),
    });
  }

  const onEndChange = useEffectEvent(report);
  useLayoutEffect(() => {
    if (!scroller.current) return;
    const follower = (end.current = new EndFollower(scroller.current, () => onEndChange()));
    return () => follower.stop();
  }, []);

  useLayoutEffect(() => {
    if (!landing || !list.current || !scroller.current) return;
    const isToEnd = landing.how === 'end';
    // The list repeats its last jump while it measures rows, so a new jump must replace that one.
    // That would also undo the first turn of the wheel in a new list, which is at its top anyway.
    const isNeedless = isToEnd
      ? end.current?.isHeld
      : !hasJumped.current && landing.index === 0 && !landing.offset && scroller.current.scrollTop === 0;
    if (!isNeedless) scrollTo(list.current, landing.index - feed.value.windowStart, landing);
    hasJumped.current ||= !isNeedless;
    if (isToEnd) end.current?.hold();
    else end.current?.release();
    // Its row is moving away.
    if (isToEnd && !landing.focus) tooltips.dismiss();
    if (!landing.focus) return;
    // A tooltip would cover the card that a reveal has just opened.
    return focusSelectedRow(scroller.current, () => landing.how === 'reveal' && tooltips.reset());
  }, [landing, feed, tooltips]);

  // A new reading can give the focused row's id, and so its element, to another event.
  useLayoutEffect(() => {
    const isAstray = document.hasFocus() && document.activeElement?.closest('.row:not([aria-current])');
    if (isAstray && scroller.current) return focusSelectedRow(scroller.current, () => tooltips.dismiss());
  }, [rows, tooltips]);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const target = event.target as Element;
      // The focus falls to the body when its row scrolls out of the list.
      if (target !== document.body && !scroller.current?.contains(target)) return;
      if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
      if (event.key === 'Enter' && target.closest('button, vscode-button')) return;
      if (handleKey(event.key, inspector, feed)) event.preventDefault();
    }
    const stopped = new AbortController();
    const { signal } = stopped;
    // These come first, so that the key or click that asks for the end is not taken for the next action.
    for (const name of ['keydown', 'pointerdown', 'wheel', 'blur'])
      window.addEventListener(name, () => feed.stay(), { signal, capture: name !== 'blur', passive: true });
    document.addEventListener('keydown', onKeyDown, { signal });
    return () => stopped.abort();
  }, [inspector, feed]);

  const selectedSlot = selectedIndex === null ? -1 : selectedIndex - windowStart;
  const holdsSelected = selectedSlot >= 0 && selectedSlot < length;
  const tabStop = holdsSelected ? selectedIndex : firstVisible;

  // While a trace grows, two pages can hold the same event for a moment.
  const slotOfId = new Map([...rows].map(([index, row]) => [row.id, index]));

  function draw(_: undefined, slot: number): ReactElement {
    const index = windowStart + slot;
    const row = rows.get(index);
    if (!row || slotOfId.get(row.id) !== index) {
      return (
        <div
          key={`at ${index}`}
          className="row-placeholder"
          style={{ height: list.current?.getItemSize(slot) || ROW_ESTIMATE_PX }}
        />
      );
    }
    return (
      <EventRow
        key={row.id}
        row={row}
        index={index}
        total={total}
        isTabStop={index === tabStop}
        showModels={showModels}
      />
    );
  }

  return (
    <div
      ref={scroller}
      className="row-list"
      role="feed"
      // The list tells of a scroll's end only after a pause.
      onClickCapture={() => feed.savePosition()}
      aria-label="Transcript"
      aria-description="The arrow keys move and Enter opens. C copies, P shows plain text, S the source, and R the raw record."
    >
      <Virtualizer
        ref={list}
        data={slots}
        itemSize={ROW_ESTIMATE_PX}
        bufferSize={600}
        keepMounted={holdsSelected ? [selectedSlot] : undefined}
        onScroll={report}
        onResize={report}
        onScrollEnd={() => feed.settled()}
      >
        {draw}
      </Virtualizer>
    </div>
  );
}
