import { useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { formatShare, plural } from '../../core/display/units';
import type { Fact } from '../../core/model/values';
import type { Measure } from '../../core/views/context/subject';
import type { Frame } from '../../core/views/context/types';
import { estimateText, PART_WORDS } from '../../core/views/context/words';
import { clicksOf, handleMarkKey, percent, selectMark, useMarkTips } from '../charts/marks';
import { Facts } from '../controls/Facts';
import { useInspector, useView } from '../state/hooks';
import { useSize } from '../state/use-size';
import { amountOf, type Bar, barAfterKey, barsOf } from './flame-layout';

/** The narrowest bar that gets a name, and about what a character takes. */
const LABEL_PX = 38;
const CHAR_PX = 7;

/** Beneath its tool, a call needs no name, nor the sign that its path was shortened. */
function captionOf({ frame: { label }, parent }: Bar): string {
  const tool = parent?.frame.zoom?.[1];
  return tool && label.startsWith(`${tool} `) ? label.slice(tool.length + 1).replace(/^…[/\\]/, '') : label;
}

interface Props {
  root: Frame;
  by: Measure;
  onZoom: (zoom: string[]) => void;
}

function factsOf(frame: Frame, root: Frame): Fact[] {
  const { kind, carriedTokens, estimatedCostUsd, addedTokens, rounds, pieces } = frame;
  const about = kind === null || kind === 'start' ? '' : '≈';
  const shareOf = (by: Measure): string =>
    frame === root ? '' : `, ${formatShare(amountOf(frame, by) / amountOf(root, by))}`;
  const held = rounds === null ? `in ${plural(pieces, 'piece')}` : `carried for ${plural(rounds, 'round')}`;
  return [
    { label: 'Added', value: `${about}${plural(addedTokens, 'token')}, ${held}` },
    { label: 'Sent in all', value: about + plural(carriedTokens, 'token') + shareOf('tokens') },
    ...(estimatedCostUsd ? [{ label: 'Cost', value: `${estimateText(estimatedCostUsd)}${shareOf('cost')}` }] : []),
  ];
}

export function Flame({ root, by, onZoom }: Props): ReactNode {
  const inspector = useInspector();
  const tips = useMarkTips();
  const graphId = useId();
  const graph = useRef<HTMLDivElement>(null);
  const pixels = useSize(graph).width;
  const selected = useView((view) => view.selected);
  const zoom = useView((view) => view.context.zoom);
  const [cursor, setCursor] = useState<string>();
  const bars = barsOf(root, by);
  const current = bars.find(({ key }) => key === cursor) ?? bars[0];
  const figureOf = (frame: Frame): string =>
    (by === 'cost' ? estimateText(frame.estimatedCostUsd) : formatShare(frame.carriedTokens / root.carriedTokens)) ??
    '';
  const tipOf = ({ frame }: Bar): ReactNode => (
    <>
      <div className="event-hover-head">
        <strong>{frame.label}</strong>
        {frame.kind && frame.zoom?.length !== 1 && <p className="muted">{PART_WORDS[frame.kind]}</p>}
      </div>
      <Facts facts={factsOf(frame, root)} />
    </>
  );

  /** The frames that are too thin to draw open up in a zoom to their parent. */
  function zoomTo({ frame, parent }: Bar): void {
    tips.hide();
    onZoom(frame.zoom ?? parent?.frame.zoom ?? []);
  }

  function handleKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (!current || ctrlKey || metaKey || altKey) return;
    const next = barAfterKey(key, bars, current);
    const anchor = next && event.currentTarget.children[bars.indexOf(next)];
    if (anchor) {
      setCursor(next.key);
      if (next.frame.event !== null) selectMark(inspector, next.frame.event);
      tips.show(`${graphId} keyed ${next.key}`, anchor, tipOf(next));
    } else if (key === 'Enter' && current.frame.event === null) zoomTo(current);
    else if (key === 'Backspace') onZoom(zoom.slice(0, -1));
    else if (!handleMarkKey(key, inspector, current.frame.event)) return;
    event.preventDefault();
  }

  return (
    <div
      ref={graph}
      className="flame"
      role="tree"
      tabIndex={0}
      aria-label="Flame graph of the context"
      aria-activedescendant={current && `${graphId}-${bars.indexOf(current)}`}
      onKeyDown={handleKey}
      onBlur={() => tips.hide()}
    >
      {bars.map((bar, index) => {
        const { key, frame, depth, left, width } = bar;
        const facts = factsOf(frame, root).map(({ label, value }) => `${label} ${value}`);
        const [caption, figure] = [captionOf(bar), frame === root && by === 'tokens' ? '' : figureOf(frame)];
        const hasRoom = width * pixels >= (Math.min(caption.length, 14) + figure.length + 1) * CHAR_PX;
        const isAboveZoom = frame.zoom !== null && width === 1 && depth < zoom.length;
        return (
          <div
            key={key}
            id={`${graphId}-${index}`}
            className={`flame-bar part-${frame.kind ?? 'all'}`}
            style={{ left: percent(left), width: percent(width), top: percent(depth / 4) }}
            role="treeitem"
            aria-level={depth + 1}
            aria-label={[frame.label, ...facts].join(', ')}
            aria-selected={frame.event !== null && frame.event === selected}
            data-cursor={bar === current || undefined}
            data-faint={isAboveZoom || (!frame.zoom && frame.event === null) || undefined}
            onPointerDown={() => setCursor(key)}
            {...(frame.event === null ? { onClick: () => zoomTo(bar) } : clicksOf(inspector, frame.event))}
            {...tips.pointer(`${graphId} ${key}`, tipOf(bar))}
          >
            {width * pixels >= LABEL_PX && <span className="ellipsis">{caption}</span>}
            {hasRoom && <span className="flame-figure">{figure}</span>}
            {frame === root && zoom.length > 0 && <span className="flame-hint">Zoom out</span>}
          </div>
        );
      })}
    </div>
  );
}
