// Moving the window by wheel, drag and key.
import { useEffect, useEffectEvent, useRef, useState, type PointerEvent, type RefObject } from 'react';
import type { Stretch } from '../../core/analysis/time/stretches';
import type { Inspector } from '../state/inspector';
import { Viewport } from './viewport';

const ZOOM_STEP = 2;
const PAN_STEP = 0.25;
/** A notch of a mouse wheel is about 100 pixels, and zooms by about a third. */
const ZOOM_PER_PIXEL = 0.003;
/** A press that moves less than this is a click. */
const DRAG_PX = 4;
/** How often the worker is asked while the window moves. In between, the marks at hand are drawn to the new scale. */
const ASK_EVERY_MS = 120;

export function setWindow(inspector: Inspector, window: Stretch | null): void {
  inspector.updatePart('timeline', { window });
}

/** The window that a key leads to, or undefined if it is no such key. `target` is the selected span. */
export function windowForKey(key: string, viewport: Viewport, target: Stretch | null): Stretch | null | undefined {
  const place = target && viewport.place(target);
  const anchor = place ? place.left + place.width / 2 : undefined;
  switch (key) {
    case '+':
    case '=':
      return viewport.zoomed(ZOOM_STEP, anchor);
    case '-':
      return viewport.zoomed(1 / ZOOM_STEP, anchor);
    case 'ArrowLeft':
      return viewport.panned(-PAN_STEP);
    case 'ArrowRight':
      return viewport.panned(PAN_STEP);
    case 'z':
      return target ? viewport.around(target) : undefined;
    case '0':
      return null;
    default:
      return undefined;
  }
}

/** The window to ask the worker about, which trails the one on screen. */
export function useAskedWindow(window: Stretch | null): Stretch | null {
  const [asked, setAsked] = useState(window);
  const askedAt = useRef(0);
  useEffect(() => {
    const timer = setTimeout(
      () => {
        askedAt.current = performance.now();
        setAsked(window);
      },
      askedAt.current + ASK_EVERY_MS - performance.now(),
    );
    return () => clearTimeout(timer);
  }, [window]);
  return asked;
}

/** Over the lanes the wheel zooms, unless they scroll. Elsewhere it needs Ctrl or Cmd, which a pinch also sends. */
export function useWheel(
  inspector: Inspector,
  { axis }: Viewport,
  area: RefObject<HTMLElement | null>,
  ruler: RefObject<HTMLElement | null>,
): void {
  const onWheel = useEffectEvent((event: WheelEvent) => {
    const box = ruler.current?.getBoundingClientRect();
    if (!box?.width) return;
    // From the store, as several wheel events may come between two renders.
    const viewport = new Viewport(axis, inspector.view.value.timeline.window);
    const { deltaX, deltaY, shiftKey, ctrlKey, metaKey, clientX, target } = event;
    const lanes = target instanceof Element ? target.closest('.timeline-lanes') : null;
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
      setWindow(inspector, viewport.panned((deltaX || deltaY) / box.width));
    } else if (ctrlKey || metaKey || (lanes && lanes.scrollHeight <= lanes.clientHeight)) {
      const anchor = Math.max(0, Math.min(1, (clientX - box.left) / box.width));
      setWindow(inspector, viewport.zoomed(Math.exp(-deltaY * ZOOM_PER_PIXEL), anchor));
    } else return;
    event.preventDefault();
  });
  useEffect(() => {
    const element = area.current;
    const listener = (event: WheelEvent): void => onWheel(event);
    // React's own wheel listener is passive, and so couldn't keep the list from scrolling.
    element?.addEventListener('wheel', listener, { passive: false });
    return () => element?.removeEventListener('wheel', listener);
  }, [area]);
}

export function useDrag(
  inspector: Inspector,
  viewport: Viewport,
  pixels: number,
): Record<'onPointerDown' | 'onPointerMove', (event: PointerEvent) => void> {
  const press = useRef<{ x: number; viewport: Viewport } | null>(null);
  return {
    onPointerDown: ({ clientX }) => void (press.current = { x: clientX, viewport }),
    onPointerMove({ buttons, clientX, currentTarget, pointerId }) {
      if (buttons !== 1) press.current = null;
      if (!press.current?.viewport.window) return;
      const distance = press.current.x - clientX;
      if (Math.abs(distance) < DRAG_PX && !currentTarget.hasPointerCapture(pointerId)) return;
      // The capture also keeps the release from counting as a click on a mark.
      currentTarget.setPointerCapture(pointerId);
      setWindow(inspector, press.current.viewport.panned(distance / pixels));
    },
  };
}
