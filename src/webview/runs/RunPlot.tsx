import { splitPath } from '../../core/display/paths';
import './RunPlot.css';
import { memo, type MouseEvent, type ReactNode, useMemo, useRef, useState } from 'react';
import { oneLine } from '../../core/display/text';
import { formatCount, formatDuration, NOT_RECORDED, plural } from '../../core/display/units';
import { sentenceCase } from '../../core/display/words';
import type { Dot, Plot } from '../../protocol/runs';
import { useTooltipController } from '../controls/Tooltip';
import { useSize } from '../state/use-size';
import { DotHover } from './hovers';
import { LogAxis, ROUND_DURATIONS } from './log-axis';
import { useRuns, useRunsView } from './runs';
import { useLatest } from './use-latest';
import { marked } from './words';

const LEFT_PX = 62;
const BOTTOM_PX = 18;
const REACH_PX = 12;
const CROWD = 300;
/** Each series has a shape as well as a colour. A path starts at the dot's centre. */
const SHAPES = [
  'm-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0',
  'm-3.5 -3.5h7v7h-7z',
  'm0 -4.5l4.5 8h-9z',
  'm0 -5l5 5l-5 5l-5 -5z',
  'm0 4.5l-4.5 -8h9z',
  'm-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0',
];

export function RunPlot({ runs }: { runs: number }): ReactNode {
  const { filter, groupBy } = useRunsView((view) => view.listing);
  const plot = useLatest('plot', { filter, groupBy });
  if (!plot) return <figure className="run-plot" />;
  if (plot.plotted === 0)
    return <p className="no-plot aside">There is no plot, as no run has both a duration and a cost or tokens.</p>;
  const { figure, series, dots, plotted } = plot;
  const title = `${sentenceCase(figure)} against duration`;
  const labels = series.map((label) =>
    groupBy === 'task' || label === null ? oneLine(label ?? NOT_RECORDED, 32) : oneLine(splitPath(label).name, 32),
  );
  if (dots.some((dot) => dot.series === series.length)) labels.push('others');
  return (
    <figure className="run-plot">
      <figcaption>
        <p>
          <b>{title}</b>{' '}
          {plotted < runs && (
            <span className="muted" title={`A run needs a duration and its ${figure} above zero.`}>
              for {formatCount(plotted)} of {plural(runs, 'run')}
            </span>
          )}
          <span className="muted about-scales"> · log scales{plot.medians && ', dashed at the medians'}</span>
        </p>
        <ul className="plain-list" aria-label="Legend">
          {labels.map((label, index) => (
            <li key={index}>
              <svg viewBox="-6 -6 12 12" aria-hidden>
                <path className={`series-${index}`} d={`M0 0${SHAPES[index]}`} />
              </svg>
              <span className="ellipsis" title={label}>
                {label}
              </span>
            </li>
          ))}
        </ul>
      </figcaption>
      <Scatter plot={plot} label={`${title} for ${plural(plotted, 'run')}. The table has the same runs.`} />
    </figure>
  );
}

type Placed = Dot & { x: number; y: number };

function Scatter({ plot, label }: { plot: Plot; label: string }): ReactNode {
  const runs = useRuns();
  const tips = useTooltipController();
  const selected = useRunsView((view) => view.selected);
  const picked = useRunsView((view) => view.picked);
  const [hovered, setHovered] = useState<string>();
  const box = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(box);
  const bottom = height - BOTTOM_PX;
  const { across, up, dots } = useMemo(() => {
    const across = new LogAxis(
      plot.dots.map((dot) => dot.durationMs),
      width - LEFT_PX,
    );
    const up = new LogAxis(
      plot.dots.map((dot) => dot.value),
      bottom,
    );
    const dots = plot.dots.map((dot) => ({
      ...dot,
      x: LEFT_PX + across.pixelOf(dot.durationMs),
      y: bottom - up.pixelOf(dot.value),
    }));
    return { across, up, dots };
  }, [plot, width, bottom]);

  function dotAt({ currentTarget, clientX, clientY }: MouseEvent): Placed | undefined {
    const { left, top } = currentTarget.getBoundingClientRect();
    const distanceOf = ({ x, y }: Placed): number => Math.hypot(left + x - clientX, top + y - clientY);
    return dots.filter((dot) => distanceOf(dot) <= REACH_PX).sort((a, b) => distanceOf(a) - distanceOf(b))[0];
  }

  function hover(dot: Placed | undefined, event: MouseEvent): void {
    if (dot)
      tips.show(dot.id, { anchor: event.currentTarget, content: <DotHover id={dot.id} />, pointerX: event.clientX });
    else tips.leave(hovered);
    setHovered(dot?.id);
  }

  function handleClick(event: MouseEvent): void {
    const dot = dotAt(event);
    if (!dot) return;
    void runs.reveal(dot.id);
    if (event.ctrlKey || event.metaKey) runs.togglePick(dot.id);
    else runs.open(dot.id, event);
  }

  const { medians } = plot;
  return (
    <div ref={box} className="scatter">
      {width > LEFT_PX && (
        <svg
          role="img"
          aria-label={label}
          className={hovered === undefined ? undefined : 'is-on-dot'}
          onPointerMove={(event) => hover(dotAt(event), event)}
          onPointerLeave={(event) => hover(undefined, event)}
          onClick={handleClick}
        >
          {up.ticks(18).map((value) => (
            <g key={value} transform={`translate(0 ${bottom - up.pixelOf(value)})`}>
              <line x1={LEFT_PX} x2={width} />
              <text x={LEFT_PX - 8} dy="0.35em" textAnchor="end">
                {marked(plot.figure, value).replace(/\.0+$|(?<=\.0+\d)0$/, '')}
              </text>
            </g>
          ))}
          {across.ticks(64, ROUND_DURATIONS).map((ms) => (
            <g key={ms} transform={`translate(${LEFT_PX + across.pixelOf(ms)} 0)`}>
              <line y2={bottom} />
              <text y={height - 4} textAnchor="middle">
                {formatDuration(ms)}
              </text>
            </g>
          ))}
          {medians && (
            <path
              className="medians"
              d={`M${LEFT_PX + across.pixelOf(medians.durationMs)} 0V${bottom}M${LEFT_PX} ${bottom - up.pixelOf(medians.value)}H${width}`}
            />
          )}
          <Dots dots={dots} />
          {dots
            .filter(({ id }) => id === hovered || id === selected || picked.includes(id))
            .map(({ id, x, y }) => (
              <circle key={id} cx={x} cy={y} r={8} />
            ))}
        </svg>
      )}
    </div>
  );
}

/** One path a series, the largest at the back. */
const Dots = memo(function Dots({ dots }: { dots: Placed[] }): ReactNode {
  return (
    <g className={dots.length > CROWD ? 'dots is-crowded' : 'dots'}>
      {[SHAPES.length - 1, ...SHAPES.slice(1).keys()].map((series) => (
        <path
          key={series}
          className={`series-${series}`}
          d={dots
            .filter((dot) => dot.series === series)
            .map(({ x, y }) => `M${x.toFixed(1)} ${y.toFixed(1)}${SHAPES[series]}`)
            .join('')}
        />
      ))}
    </g>
  );
});
