import './Tooltip.css';
import { autoUpdate, flip, offset, shift, useFloating } from '@floating-ui/react-dom';
import { createContext, use, useEffect, useId, useState } from 'react';
import type { FocusEvent, PointerEvent, ReactNode } from 'react';
import { useStore } from '../state/hooks';
import { Boundary } from './Boundary';
import { TooltipController, type Tip } from './tooltip-controller';

const TOOLTIP_ID = 'tooltip';
const MARGIN_PX = 6;
const POINTER_INSET_PX = 24;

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
        controller.leave(owner);
        controller.show(owner, { anchor, content, beside: anchor.querySelector('[data-tooltip-line]') });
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
  const { anchor, beside, pointerX } = tip;
  const { refs, floatingStyles } = useFloating({
    elements: { reference: beside ?? anchor },
    strategy: 'fixed',
    placement: pointerX === undefined ? 'bottom-end' : 'bottom-start',
    middleware: [
      offset(
        ({ rects }) => ({
          mainAxis: MARGIN_PX,
          crossAxis: pointerX === undefined ? 0 : pointerX - POINTER_INSET_PX - rects.reference.x,
        }),
        [pointerX],
      ),
      flip({ padding: MARGIN_PX, crossAxis: false, flipAlignment: false }),
      shift({ padding: MARGIN_PX, crossAxis: true }),
    ],
    whileElementsMounted: autoUpdate,
  });
  const { setFloating } = refs;

  useEffect(() => {
    anchor.setAttribute('aria-describedby', TOOLTIP_ID);
    return () => anchor.removeAttribute('aria-describedby');
  }, [anchor]);

  return (
    <div ref={setFloating} style={floatingStyles} id={TOOLTIP_ID} role="tooltip" className="tooltip">
      <Boundary what="This tooltip" retryOn={tip}>
        {tip.content}
      </Boundary>
    </div>
  );
}
