// Where each frame of the flame graph is drawn, and how the keyboard moves between them.
import type { Measure } from '../../core/views/context/subject';
import type { Frame, Weight } from '../../core/views/context/types';

export interface Bar {
  /** It stays the same while the trace grows, and across a zoom. */
  key: string;
  frame: Frame;
  parent: Bar | null;
  depth: number;
  /** Shares of the graph's width. */
  left: number;
  width: number;
}

export function amountOf({ carriedTokens, estimatedCostUsd }: Weight, by: Measure): number {
  return by === 'cost' ? (estimatedCostUsd ?? 0) : carriedTokens;
}

/** Each bar before those beneath it. A frame's children share its width, so the one that is zoomed to fills the graph. */
export function barsOf(frame: Frame, by: Measure, parent: Bar | null = null, left = 0, width = 1): Bar[] {
  const key = `${parent?.key ?? ''}/${frame.zoom?.at(-1) ?? frame.event ?? ''}`;
  const bar: Bar = { key, frame, parent, depth: parent ? parent.depth + 1 : 0, left, width };
  const total = frame.children.reduce((sum, child) => sum + amountOf(child, by), 0);
  const bars = [bar];
  let next = left;
  for (const child of frame.children) {
    const share = (width * amountOf(child, by)) / total;
    if (!(share > 0)) continue;
    bars.push(...barsOf(child, by, bar, next, share));
    next += share;
  }
  return bars;
}

/** Undefined for any other key. At an edge, the bar itself. */
export function barAfterKey(key: string, bars: readonly Bar[], from: Bar): Bar | undefined {
  const row = bars.filter(({ depth }) => depth === from.depth);
  const index = row.indexOf(from);
  const targets: Record<string, Bar | null | undefined> = {
    ArrowLeft: row[index - 1],
    ArrowRight: row[index + 1],
    ArrowUp: from.parent,
    ArrowDown: bars.find(({ parent }) => parent === from),
    Home: row[0],
    End: row.at(-1),
  };
  return Object.hasOwn(targets, key) ? (targets[key] ?? from) : undefined;
}
