import './Tooltip.css';
import { createContext, use, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';
import type { FocusEvent, PointerEvent, ReactNode } from 'react';
import { useStore } from '../state/hooks';
import { Boundary } from './Boundary';
import { TooltipController, type Tip } from './tooltip-controller';

const TOOLTIP_ID = 'tooltip';
const MARGIN_PX = 6;

const TooltipContext = createContext<TooltipController | null>(null);

/** For marks that are no elements of their own. Elements take `useTooltip`. */
export function useTooltipController(): TooltipController {
  const controller = use(TooltipContext);
  if (!controller) throw new Error('A tooltip needs a TooltipProvider above it.');
  return controller;
}

export interface TooltipTriggers {
  pointer: { onPointerMove: (event: PointerEvent) => void; onPointerLeave: () => void };
  focus: { onFocus: (event: FocusEvent) => void; onBlur: () => void };
}

/** Spread `pointer` on what is hovered and `focus` on what takes the focus; often that is one element. */
export function useTooltip(content: ReactNode): TooltipTriggers {
  const controller = useTooltipController();
  const owner = useId();
  useEffect(() => () => controller.leave(owner), [controller, owner]);
  return {
    pointer: {
      // Not pointerenter: that also fires when the page scrolls under a resting pointer.
      onPointerMove: (event) =>
        controller.show(owner, { anchor: event.currentTarget, content, pointerX: event.clientX }),
      onPointerLeave: () => controller.leave(owner),
    },
    focus: {
      onFocus({ target, currentTarget: anchor }) {
        if (target !== anchor || controller.pointerIsDown) return;
        const line = anchor.querySelector('[data-tooltip-line]') ?? anchor;
        controller.leave(owner);
        controller.show(owner, { anchor, content, box: () => line.getBoundingClientRect() });
      },
      onBlur: () => controller.leave(owner),
    },
  };
}

export function TooltipProvider({ children }: { children: ReactNode }): ReactNode {
  const [controller] = useState(() => new TooltipController());
  const tip = useStore(controller, (value) => value.tip);

  useEffect(() => {
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    const press = (down: boolean): void => {
      controller.pointerIsDown = down;
      if (down) controller.dismiss();
    };
    window.addEventListener('pointerdown', () => press(true), options);
    window.addEventListener('pointerup', () => press(false), options);
    window.addEventListener('wheel', () => controller.dismiss(), { ...options, passive: true });
    window.addEventListener(
      'keydown',
      (event) => {
        press(false);
        if (event.key === 'Escape' || event.key === 'Enter') controller.dismiss();
      },
      options,
    );
    return () => stop.abort();
  }, [controller]);

  return (
    <TooltipContext value={controller}>
      {children}
      {tip && (
        <aside aria-label="Details">
          <Bubble tip={tip} />
        </aside>
      )}
    </TooltipContext>
  );
}

function Bubble({ tip }: { tip: Tip }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const bubble = ref.current;
    if (!bubble) return;
    const follow = (): void => place(bubble, tip);
    const observer = new ResizeObserver(follow);
    observer.observe(bubble);
    window.addEventListener('scroll', follow, true);
    tip.anchor.setAttribute('aria-describedby', TOOLTIP_ID);
    follow();
    return () => {
      observer.disconnect();
      window.removeEventListener('scroll', follow, true);
      tip.anchor.removeAttribute('aria-describedby');
    };
  }, [tip]);

  return (
    <div ref={ref} id={TOOLTIP_ID} role="tooltip" className="tooltip">
      <Boundary what="This tooltip" retryOn={tip}>
        {tip.content}
      </Boundary>
    </div>
  );
}

/** Below the anchor, or above where only that fits, and always inside the page. */
function place(bubble: HTMLElement, tip: Tip): void {
  const box = tip.box?.() ?? tip.anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const inside = (start: number, size: number, room: number): string =>
    `${Math.max(MARGIN_PX, Math.min(start, room - size - MARGIN_PX))}px`;
  const roomBelow = window.innerHeight - box.bottom;
  const below = height + 2 * MARGIN_PX <= roomBelow || roomBelow >= box.top;
  bubble.style.top = inside(below ? box.bottom + MARGIN_PX : box.top - height - MARGIN_PX, height, window.innerHeight);
  bubble.style.left = inside(
    tip.pointerX === undefined ? box.right - width : tip.pointerX - 24,
    width,
    window.innerWidth,
  );
}
