// How a mark of any chart behaves: it has a tooltip, a click selects its event, and a double click opens it.
import { useEffect, useRef, type PointerEvent, type ReactNode } from 'react';
import type { EventId } from '../../core/model/values';
import { useTooltipController } from '../controls/Tooltip';
import type { Inspector } from '../state/inspector';

/** Selects an event, and has the transcript go to it when that is next shown. */
export function selectMark(inspector: Inspector, id: EventId): void {
  inspector.select(id);
  inspector.reveals.update({ pending: { id, focus: false } });
}

export function clicksOf(inspector: Inspector, id: EventId): { onClick: () => void; onDoubleClick: () => void } {
  return { onClick: () => selectMark(inspector, id), onDoubleClick: () => inspector.reveal(id) };
}

/** Acts on the keys that a selected mark shares with a row of the transcript, and says whether it was one. */
export function handleMarkKey(key: string, inspector: Inspector, id: EventId | null): boolean {
  if (id === null) return false;
  if (key === 'Enter') inspector.reveal(id);
  else if (key === 's') inspector.act({ name: 'showSource', id });
  else if (key === 'r') inspector.act({ name: 'openRecord', id });
  else return false;
  return true;
}

interface MarkTips {
  /** Handlers for the mark that `owner` names. */
  pointer(owner: string, content: ReactNode): { onPointerMove(event: PointerEvent): void; onPointerLeave(): void };
  /** For a mark that the keyboard has reached. */
  show(owner: string, anchor: Element, content: ReactNode): void;
  hide(): void;
}

/** Tooltips for hundreds of marks, without a hook in each. */
export function useMarkTips(): MarkTips {
  const controller = useTooltipController();
  const latest = useRef<string | null>(null);
  useEffect(() => () => controller.leave(latest.current), [controller]);
  return {
    pointer: (owner, content) => ({
      onPointerMove({ currentTarget: anchor, clientX, buttons }) {
        if (buttons === 0) controller.show((latest.current = owner), { anchor, content, pointerX: clientX });
      },
      onPointerLeave: () => controller.leave(owner),
    }),
    show: (owner, anchor, content) => controller.show((latest.current = owner), { anchor, content }),
    hide: () => controller.leave(latest.current),
  };
}

/** A share of a length, for a style. */
export function percent(share: number): string {
  return `${(share * 100).toFixed(3)}%`;
}
