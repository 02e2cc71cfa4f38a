import type { ReactNode } from 'react';
import { formatCount } from '../../core/display/units';
import type { Lane, Mark, Track, TrackName } from '../../core/views/timeline/types';
import { clicksOf, percent, selectMark, useMarkTips } from '../charts/marks';
import { EventHover } from '../controls/EventHover';
import { Icon } from '../controls/Icon';
import { useInspector, useView } from '../state/hooks';
import { fillOf, FLAG_LOOKS, KIND_ICONS } from './looks';
import type { Viewport } from './viewport';
import { setWindow, useDrag } from './zoom';

const TRACK_LABELS: Record<TrackName, string> = {
  prompts: 'Prompts',
  waits: 'Waiting calls',
  model: 'Model',
  compactions: 'Compaction',
  tools: 'Tools',
  steps: 'Steps',
  agents: 'Sub-agents',
  flags: 'Failed or flagged',
};
/** How far a click on merged marks zooms in. */
const CLUSTER_ZOOM = 8;
const SLIVER_PX = 4;

interface Props {
  tracks: Track[];
  lanes: Lane[];
  viewport: Viewport;
  pixels: number;
}

export function Lanes({ tracks, lanes, viewport, pixels }: Props): ReactNode {
  const inspector = useInspector();
  const selected = useView((view) => view.selected);
  const tips = useMarkTips();
  const drag = useDrag(inspector, viewport, pixels);

  function draw(mark: Mark, track: TrackName): ReactNode {
    const place = viewport.place(mark);
    if (!place) return null;
    const { id, kind, flag, count, label } = mark;
    const zoomIn = (): void => {
      selectMark(inspector, id);
      setWindow(inspector, viewport.zoomed(CLUSTER_ZOOM, place.left + place.width / 2));
    };
    const behaviour = {
      'data-selected': id === selected || undefined,
      ...(count > 1 ? { onClick: zoomIn } : clicksOf(inspector, id)),
      ...tips.pointer(`${track} ${id}`, <MarkTip mark={mark} />),
    };
    if (track === 'flags' || track === 'prompts') {
      const look = track === 'flags' && flag ? FLAG_LOOKS[flag] : { icon: KIND_ICONS[kind], tone: 'info' as const };
      return (
        <div key={id} className="lane-point" style={{ left: percent(place.left) }} {...behaviour}>
          <Icon name={look.icon} tone={look.tone} />
        </div>
      );
    }
    return (
      <div
        key={id}
        className={`lane-bar span-bar ${fillOf(kind, flag)}`}
        data-kind={kind}
        data-size={label ? 'labelled' : place.width * pixels < SLIVER_PX ? 'sliver' : 'plain'}
        style={{ left: percent(place.left), width: percent(place.width) }}
        {...behaviour}
      >
        {label && <span>{label}</span>}
      </div>
    );
  }

  return (
    <div
      className="lanes"
      role="img"
      aria-label="The run in lanes. The list that follows holds the same events."
      data-zoomed={viewport.window !== null || undefined}
      {...drag}
    >
      {tracks.map(({ name, lanes: count }) => (
        <div key={name} className="timeline-line lane-track" data-track={name}>
          <span className="muted ellipsis">{TRACK_LABELS[name]}</span>
          <div className="timeline-track">
            {Array.from({ length: count }, (_, index) => (
              <div key={index} className="lane">
                {lanes
                  .find((lane) => lane.track === name && lane.index === index)
                  ?.marks.map((mark) => draw(mark, name))}
              </div>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

function MarkTip({ mark: { id, count } }: { mark: Mark }): ReactNode {
  return (
    <>
      <EventHover id={id} />
      {count > 1 && <p className="muted">And {formatCount(count - 1)} more here. Click to zoom in.</p>}
    </>
  );
}
