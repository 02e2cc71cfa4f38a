import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Stretch } from '../../core/analysis/time/stretches';
import type { SpanRow } from '../../core/views/timeline/types';
import { clicksOf, handleMarkKey, selectMark, useMarkTips } from '../charts/marks';
import { EventHover } from '../controls/EventHover';
import { rowForKey } from '../controls/list-keys';
import { InlineError } from '../controls/Notice';
import { pageAt, RowScroll } from '../controls/row-scroll';
import { useInspector, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { useSize } from '../state/use-size';
import { type BarPlace, nameOf, SpanLine } from './SpanLine';
import { setWindow } from './zoom';

interface Props {
  /** Only the spans in it are listed. */
  window: Stretch | null;
  placeOf: (row: SpanRow) => BarPlace;
  /** Gets the keys that are not the list's own. It says whether it used the key. */
  onKey?: (key: string) => boolean;
}

const elementId = (id: number): string => `span-${id}`;

export function Waterfall({ window, placeOf, onKey }: Props): ReactNode {
  const inspector = useInspector();
  const tips = useMarkTips();
  const selected = useView((view) => view.selected);
  const firstRow = useView((view) => view.timeline.firstRow);
  const list = useRef<HTMLDivElement>(null);
  const { height } = useSize(list);
  const { data: page, error } = useQuery('spans', { window, ...pageAt(firstRow, height) }, { keepPrevious: true });
  const selectedIndex = useQuery('spanOf', selected === null ? null : { window, id: selected }).data?.index;
  const [isKeyed, setIsKeyed] = useState(false);
  const { total = 0, offset = 0, rows = [] } = page ?? {};
  const scroll = new RowScroll(total, height);
  const current = rows.find(({ id }) => id === selected);
  const isReady = page !== undefined && height > 0;

  // The saved row is the truth, and the scroll bar follows it: after a reload, a key, or growth.
  const scrollTop = scroll.scrollTopOf(firstRow);
  useLayoutEffect(() => {
    if (isReady && list.current && Math.abs(list.current.scrollTop - scrollTop) > 1) list.current.scrollTop = scrollTop;
  }, [isReady, scrollTop]);

  // A new selection or window brings the selected row into view. Coming back to the tab leaves the list as it was.
  const windowKey = JSON.stringify(window);
  const followedWindow = useRef(windowKey);
  const follow = useEffectEvent(() => {
    const isNewSelection = selected !== inspector.view.value.timeline.followed;
    if (!isNewSelection && followedWindow.current === windowKey) return;
    if (isNewSelection && selectedIndex === null && window) return setWindow(inspector, null);
    followedWindow.current = windowKey;
    const listed = new RowScroll(Math.max(total, (selectedIndex ?? 0) + 1), height);
    inspector.updatePart('timeline', {
      followed: selected,
      firstRow: selectedIndex == null ? 0 : listed.showing(selectedIndex, firstRow),
    });
  });
  const isLocated = isReady && (selected === null || selectedIndex !== undefined);
  useEffect(() => {
    if (isLocated) follow();
  }, [isLocated, selected, windowKey]);

  const currentId = current?.id;
  const showTip = useEffectEvent((id: number) => {
    const anchor = document.getElementById(elementId(id));
    if (anchor) tips.show(`keyed ${id}`, anchor, <EventHover id={id} />);
  });
  useEffect(() => {
    if (isKeyed && currentId !== undefined) showTip(currentId);
  }, [isKeyed, currentId]);

  async function moveTo(index: number): Promise<void> {
    const row = rows[index - offset] ?? (await inspector.query('spans', { window, offset: index, limit: 1 })).rows[0];
    if (!row) return;
    selectMark(inspector, row.id);
    inspector.updatePart('timeline', { followed: row.id, firstRow: scroll.showing(index, firstRow) });
    setIsKeyed(true);
  }

  function handleKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const index = current ? offset + rows.indexOf(current) : (selectedIndex ?? null);
    const pageRows = Math.floor(scroll.rowsInView) - 1;
    const target = rowForKey(key, { index, first: Math.ceil(firstRow), pageRows, total });
    // A trace that can no longer be read is reported by the list's own query.
    if (target !== undefined) moveTo(target).catch(() => undefined);
    else if (onKey?.(key)) stopKeying();
    else if (!handleMarkKey(key, inspector, selected)) return;
    event.preventDefault();
  }

  function stopKeying(): void {
    setIsKeyed(false);
    tips.hide();
  }

  return (
    <>
      {error !== null && <InlineError message={error} />}
      {page?.total === 0 && <p className="waterfall-empty muted">Nothing is recorded in this stretch of time.</p>}
      <div
        ref={list}
        className="waterfall"
        role="listbox"
        tabIndex={0}
        aria-label="Rounds and calls"
        aria-activedescendant={current && elementId(current.id)}
        onScroll={({ currentTarget }) => {
          if (isReady && Math.abs(currentTarget.scrollTop - scrollTop) >= 1)
            inspector.updatePart('timeline', { firstRow: scroll.firstRowAt(currentTarget.scrollTop) });
        }}
        onKeyDown={handleKey}
        onPointerDown={stopKeying}
        onBlur={stopKeying}
      >
        <div className="waterfall-rows" style={{ height: scroll.heightPx }}>
          {rows.map(
            (row, index) =>
              (row === current || scroll.isNear(offset + index, firstRow)) && (
                <div
                  key={row.id}
                  id={elementId(row.id)}
                  className="timeline-line span-row"
                  role="option"
                  aria-label={nameOf(row)}
                  aria-selected={row === current}
                  aria-current={row === current || undefined}
                  aria-posinset={offset + index + 1}
                  aria-setsize={total}
                  data-kind={row.kind}
                  style={{ top: scroll.topOf(offset + index, firstRow) }}
                  {...clicksOf(inspector, row.id)}
                  {...tips.pointer(`row ${row.id}`, <EventHover id={row.id} />)}
                >
                  <SpanLine row={row} place={placeOf(row)} />
                </div>
              ),
          )}
        </div>
      </div>
    </>
  );
}
