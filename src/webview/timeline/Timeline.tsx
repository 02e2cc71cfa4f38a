import '../charts/charts.css';
import './Timeline.css';
import { useMemo, useRef, type ReactNode } from 'react';
import type { Stretch } from '../../core/analysis/time/stretches';
import { spaced } from '../../core/display/text';
import { formatDuration, plural } from '../../core/display/units';
import type { ClockedTimeline, OrderedTimeline, SpanRow } from '../../core/views/timeline/types';
import { SelectionBar } from '../charts/SelectionBar';
import { EmptyState } from '../controls/Notice';
import { useInspector, useIsLoading, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { useSize } from '../state/use-size';
import type { TabProps } from '../tab';
import { Breakdown } from './Breakdown';
import { Lanes } from './Lanes';
import { Backdrop, TimeAxis } from './TimeAxis';
import { rulerOf } from './ticks';
import { Viewport } from './viewport';
import { Waterfall } from './Waterfall';
import { setWindow, useAskedWindow, useWheel, windowForKey } from './zoom';

export function Timeline({ header: { summary } }: TabProps): ReactNode {
  const { data: timeline, error } = useQuery('timeline', {});
  const loading = useIsLoading();
  if (!timeline) return error !== null && <EmptyState icon="warning" message={error} />;
  if (timeline.mode === 'clock') return <OnClock timeline={timeline} />;
  if (timeline.mode === 'order') return <InOrder timeline={timeline} />;
  if (loading) return <EmptyState message="Reading the trace…" />;
  const message =
    summary.rounds + summary.toolCalls === 0
      ? 'This trace holds no rounds or tool calls, so there is no timeline to draw.'
      : 'This trace does not record when its rounds and calls ran or how long they took, so there is no timeline to draw.';
  return <EmptyState icon="watch" message={message} />;
}

function stretchOf({ startMs, durationMs }: SpanRow): Stretch | null {
  return startMs === null ? null : { fromMs: startMs, toMs: startMs + (durationMs ?? 0) };
}

function notesOf({ axis: { gaps }, breakdown, unplaced }: ClockedTimeline): string {
  // Where rounds have no durations, the model may have been at work in a gap.
  const noun = breakdown.modelMs === null ? 'long gap' : 'idle gap';
  const idleMs = gaps.reduce((sum, { fromMs, toMs }) => sum + toMs - fromMs, 0);
  return spaced(
    gaps.length > 0 && `The axis squeezes ${plural(gaps.length, noun)}, ${formatDuration(idleMs)} in all.`,
    unplaced > 0 && `${plural(unplaced, 'event has', 'events have')} no recorded start, and so no bar.`,
  );
}

function OnClock({ timeline }: { timeline: ClockedTimeline }): ReactNode {
  const inspector = useInspector();
  const saved = useView((view) => view.timeline.window);
  const viewport = useMemo(() => new Viewport(timeline.axis, saved), [timeline.axis, saved]);
  const window = useAskedWindow(viewport.window);
  const [area, track] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const pixels = useSize(track).width;
  const { data: lanes = [] } = useQuery('lanes', pixels ? { window, pixels } : null, { keepPrevious: true });
  const id = useView((view) => view.selected);
  const target = useQuery('spanOf', id === null ? null : { window: null, id }).data?.stretch ?? null;
  useWheel(inspector, viewport, area, track);
  const ruler = rulerOf(viewport, pixels);
  const notes = notesOf(timeline);

  function handleKey(key: string): boolean {
    const next = windowForKey(key, viewport, target);
    if (next !== undefined) setWindow(inspector, next);
    return next !== undefined;
  }

  return (
    <>
      <div className="timeline-head">
        <Breakdown parts={timeline.breakdown} />
        {notes && <p className="aside">{notes}</p>}
      </div>
      <div ref={area} className="timeline">
        <Backdrop {...ruler} />
        <div className="timeline-lanes">
          <TimeAxis
            viewport={viewport}
            canZoomToSelection={target !== null}
            onKey={handleKey}
            trackRef={track}
            {...ruler}
          />
          <Lanes tracks={timeline.tracks} lanes={lanes} viewport={viewport} pixels={pixels} />
        </div>
        <Waterfall
          window={window}
          placeOf={(row) => {
            const stretch = stretchOf(row);
            return stretch && viewport.place(stretch);
          }}
          onKey={handleKey}
        />
      </div>
      <SelectionBar hint="Scroll over the lanes to zoom, and drag them to move. Double-click a bar to open its event." />
    </>
  );
}

function InOrder({ timeline: { measured, measuredMs, longestMs } }: { timeline: OrderedTimeline }): ReactNode {
  return (
    <>
      <div className="timeline-head">
        <h2 className="caption">In order, without a clock</h2>
        <p className="aside">
          This trace does not record when each event started, so it can't say where the time went.{' '}
          {measured === 0
            ? 'It records no durations either.'
            : `Bars compare the ${plural(measured, 'duration')} that it does record, ${formatDuration(measuredMs)} in all.`}
        </p>
      </div>
      <div className="timeline timeline-in-order">
        <Waterfall
          window={null}
          placeOf={({ durationMs }) => (durationMs === null ? null : { left: 0, width: durationMs / (longestMs || 1) })}
        />
      </div>
      <SelectionBar hint="Double-click a row to open its event." />
    </>
  );
}
