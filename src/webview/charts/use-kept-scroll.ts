import { type RefObject, type UIEvent, useLayoutEffect, useRef } from 'react';
import { useInspector } from '../state/hooks';

/** Props for a tab's scrolling page, which goes back to its saved place once it has its full height. */
export function useKeptScroll(
  tab: 'usage' | 'context',
  isLaidOut: boolean,
): { ref: RefObject<HTMLDivElement | null>; onScroll: (event: UIEvent) => void } {
  const inspector = useInspector();
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isLaidOut) ref.current?.scrollTo({ top: inspector.view.value[tab].scrollTop });
  }, [inspector, tab, isLaidOut]);
  function onScroll({ currentTarget: { scrollTop } }: UIEvent): void {
    if (isLaidOut) inspector.updatePart(tab, { scrollTop });
  }
  return { ref, onScroll };
}
