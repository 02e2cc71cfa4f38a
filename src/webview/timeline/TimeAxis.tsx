import type { ReactNode, RefObject } from 'react';
import { formatDuration, formatOffset } from '../../core/display/units';
import { percent, useMarkTips } from '../charts/marks';
import { IconButton } from '../toolkit';
import type { PlacedGap, Tick } from './ticks';
import type { Viewport } from './viewport';

const BUTTONS = [
  { key: '+', icon: 'zoom-in', label: 'Zoom in' },
  { key: '-', icon: 'zoom-out', label: 'Zoom out' },
  { key: 'z', icon: 'target', label: 'Zoom to the selection' },
  { key: '0', icon: 'screen-full', label: 'Show the whole run' },
];

interface Marks {
  ticks: Tick[];
  gaps: PlacedGap[];
}

interface Props extends Marks {
  viewport: Viewport;
  trackRef: RefObject<HTMLDivElement | null>;
  canZoomToSelection: boolean;
  /** Each button does what its key does. */
  onKey: (key: string) => void;
}

export function TimeAxis({ viewport, ticks, gaps, trackRef, canZoomToSelection, onKey }: Props): ReactNode {
  const tips = useMarkTips();
  const { thumb, window } = viewport;
  return (
    <div className="timeline-line ruler">
      <div className="ruler-buttons">
        {BUTTONS.map(({ key, icon, label }) => (
          <IconButton
            key={key}
            icon={icon}
            label={label}
            shortcut={key.toUpperCase()}
            disabled={key === 'z' && !canZoomToSelection}
            onClick={() => onKey(key)}
          />
        ))}
      </div>
      <div ref={trackRef} className="timeline-track">
        {window && <div className="ruler-thumb" style={{ left: percent(thumb.left), width: percent(thumb.width) }} />}
        {ticks.map(({ share, label }) => (
          <span key={label} className="ruler-tick" style={{ left: percent(share) }}>
            {label}
          </span>
        ))}
        {gaps.map((gap) => (
          <span
            key={gap.fromMs}
            className="ruler-gap"
            style={{ left: percent(gap.left), width: percent(gap.width) }}
            {...tips.pointer(`gap ${gap.fromMs}`, <GapTip gap={gap} />)}
          >
            {gap.isLabelled && <span>{formatDuration(gap.toMs - gap.fromMs)}</span>}
          </span>
        ))}
      </div>
    </div>
  );
}

function GapTip({ gap: { fromMs, toMs, isWait } }: { gap: PlacedGap }): ReactNode {
  return (
    <>
      <p>
        <strong>{formatDuration(toMs - fromMs)}</strong> {isWait ? 'waiting for the person' : 'with nothing recorded'}
      </p>
      <p className="muted">From {formatOffset(fromMs)} into the run. Not drawn to scale.</p>
    </>
  );
}

/** The ruler's ticks and gaps, drawn on behind the lanes and the rows. */
export function Backdrop({ ticks, gaps }: Marks): ReactNode {
  return (
    <div className="timeline-backdrop timeline-line" aria-hidden>
      <div className="timeline-track">
        {ticks.map(({ share, label }) => (
          <div key={label} className="backdrop-tick" style={{ left: percent(share) }} />
        ))}
        {gaps.map(({ fromMs, left, width }) => (
          <div key={fromMs} className="backdrop-gap" style={{ left: percent(left), width: percent(width) }} />
        ))}
      </div>
    </div>
  );
}
