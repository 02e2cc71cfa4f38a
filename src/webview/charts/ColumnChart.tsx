import './charts.css';
import './ColumnChart.css';
import { useId, type KeyboardEvent, type ReactNode } from 'react';
import { formatCount, NOT_RECORDED } from '../../core/display/units';
import type { EventId, Fact } from '../../core/model/values';
import type { RoundColumn } from '../../core/views/usage/types';
import { Facts } from '../controls/Facts';
import { Icon } from '../controls/Icon';
import { useInspector, useView } from '../state/hooks';
import { clicksOf, handleMarkKey, percent, selectMark, useMarkTips } from './marks';
import { gridOf, roundStep } from './steps';

/** Room for a round's number under its column. */
const NUMBER_PX = 44;
/** Compactions' lines that are closer than this on average would hide the columns, so only their marks are drawn. */
const LINE_PX = 16;
const PAGE_COLUMNS = 10;
const HEADROOM = 1.06;
/** A limit further above the tallest column than this would flatten the chart, so it is not drawn. */
const MAX_LIMIT_RATIO = 2;

interface ChartLayer<Column> {
  label: string;
  fill: string;
  read: (column: Column) => number | null | undefined;
}

interface Props<Column> {
  title: string;
  figure: ReactNode;
  columns: Column[];
  /** From the bottom up. */
  layers: ChartLayer<Column>[];
  hasLegend: boolean;
  limit?: Omit<ChartLayer<Column>, 'fill'>;
  format: (value: number) => string;
  factsOf: (column: Column) => Fact[];
  /** What a column of several rounds shows. */
  mergedNote: string;
  pixels: number;
  /** The first chart is taller, and carries the marks of compactions and cache misses. */
  isFirst: boolean;
  /** A compaction that no round has followed yet. */
  lastCompaction?: EventId | null;
}

function holds({ id, firstId, lastId, rounds }: RoundColumn, selected: EventId | null): boolean {
  return selected === id || (rounds > 1 && selected !== null && selected >= firstId && selected <= lastId);
}

export function ColumnChart<Column extends RoundColumn>(props: Props<Column>): ReactNode {
  const { title, figure, columns, layers, hasLegend, limit, format, factsOf, mergedNote, pixels, isFirst } = props;
  const { lastCompaction = null } = props;
  const inspector = useInspector();
  const tips = useMarkTips();
  const chartId = useId();
  const selected = useView((view) => view.selected);
  const current = columns.findIndex((column) => holds(column, selected));
  const tallest = Math.max(...columns.map((column) => layers.reduce((sum, { read }) => sum + (read(column) ?? 0), 0)));
  const limits = columns
    .map((column) => limit?.read(column) ?? 0)
    .map((value) => (value > tallest * MAX_LIMIT_RATIO ? 0 : value));
  const top = HEADROOM * Math.max(tallest, ...limits);
  const grid = gridOf(top, isFirst ? 5 : 3);
  const numberEvery = Math.max(1, roundStep((columns.length * NUMBER_PX) / pixels));
  const compactions = columns.filter(({ compaction }) => compaction !== undefined).length;
  const hasCompaction = lastCompaction !== null || compactions > 0;
  const hasLines = compactions * LINE_PX <= pixels;
  const hasMiss = columns.some(({ cacheMiss }) => cacheMiss);
  const allFactsOf = (column: Column): Fact[] => [...factsOf(column), ...markFacts(column)];
  const tipOf = (column: Column): ReactNode => (
    <>
      <div className="event-hover-head">
        <strong>{column.label}</strong>
        {column.rounds > 1 && <p className="muted">{mergedNote}</p>}
      </div>
      <Facts facts={allFactsOf(column)} />
    </>
  );

  function handleKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const targets: Record<string, number> = {
      ArrowLeft: current - 1,
      ArrowRight: current + 1,
      PageUp: current - PAGE_COLUMNS,
      PageDown: current + PAGE_COLUMNS,
      Home: 0,
      End: Infinity,
    };
    const target = targets[key];
    const index = Math.max(0, Math.min(target ?? 0, columns.length - 1));
    const [column, anchor] = [columns[index], event.currentTarget.children[index]];
    if (target !== undefined && column && anchor) {
      selectMark(inspector, column.id);
      tips.show(`${chartId} keyed ${column.id}`, anchor, tipOf(column));
    } else if (!handleMarkKey(key, inspector, selected)) return;
    event.preventDefault();
  }

  return (
    <div className={isFirst ? 'chart chart-first' : 'chart'}>
      <div className="chart-head">
        <h3 id={chartId}>{title}</h3>
        <span className="muted">{figure}</span>
        <ul className="legend plain-list">
          {hasLegend &&
            layers.map(({ label, fill }) => (
              <li key={fill}>
                <span className={`swatch ${fill}`} /> {label}
              </li>
            ))}
          {limits.some(Boolean) && (
            <li>
              <span className="swatch limit-swatch" /> {limit?.label}
            </li>
          )}
          {isFirst && hasCompaction && (
            <li>
              <Icon name="fold" /> Compaction
            </li>
          )}
          {isFirst && hasMiss && (
            <li>
              <Icon name="arrow-down" tone="warn" /> Cache miss
            </li>
          )}
        </ul>
      </div>
      {isFirst && (hasCompaction || hasMiss) && <ContextMarks columns={columns} lastCompaction={lastCompaction} />}
      <div className="chart-plot">
        {grid.map((value) => (
          <div key={value} className="chart-grid" style={{ bottom: percent(value / top) }} aria-hidden>
            <span>{format(value)}</span>
          </div>
        ))}
        <div
          className="chart-columns"
          role="listbox"
          tabIndex={0}
          aria-orientation="horizontal"
          aria-label={`${title} by round`}
          aria-activedescendant={current < 0 ? undefined : `${chartId}-${current}`}
          data-dense={pixels / columns.length < 6 || undefined}
          onKeyDown={handleKey}
          onBlur={() => tips.hide()}
        >
          {columns.map((column, index) => (
            <div
              key={column.firstId}
              id={`${chartId}-${index}`}
              className="chart-column"
              role="option"
              aria-label={nameOf(column, allFactsOf(column))}
              aria-selected={index === current}
              aria-current={(isFirst && index === current) || undefined}
              data-compacted={(hasLines && column.compaction !== undefined) || undefined}
              {...clicksOf(inspector, column.id)}
              {...tips.pointer(`${chartId} ${column.id}`, tipOf(column))}
            >
              {layers.map(({ read, fill }) => {
                const value = read(column);
                return value ? <div key={fill} className={fill} style={{ height: percent(value / top) }} /> : null;
              })}
              {limits[index] ? <span className="chart-limit" style={{ bottom: percent(limits[index] / top) }} /> : null}
              {(index === 0 || (index + 1) % numberEvery === 0) && (
                <span className="chart-number">
                  {formatCount(index === 0 ? column.number : column.number + column.rounds - 1)}
                </span>
              )}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function markFacts({ compaction, cacheMiss }: RoundColumn): Fact[] {
  return [
    ...(compaction === undefined ? [] : [{ label: 'Compaction', value: 'just before' }]),
    ...(cacheMiss ? [{ label: 'Cache miss', value: cacheMiss.text }] : []),
  ];
}

function nameOf(column: RoundColumn, facts: Fact[]): string {
  return [column.label, ...facts.map(({ label, value }) => `${label} ${value ?? NOT_RECORDED}`)].join(', ');
}

/** Above the first chart. The keyboard finds the same in each column's name and tooltip. */
function ContextMarks({
  columns,
  lastCompaction,
}: {
  columns: RoundColumn[];
  lastCompaction: EventId | null;
}): ReactNode {
  const inspector = useInspector();
  const tips = useMarkTips();
  const mark = (id: EventId, at: number, icon: ReactNode, text: string): ReactNode => (
    <span
      key={id}
      style={{ left: percent(at / columns.length) }}
      {...clicksOf(inspector, id)}
      {...tips.pointer(`context ${id}`, <p>{text}</p>)}
    >
      {icon}
    </span>
  );
  const compacted = <Icon name="fold" />;
  const missed = <Icon name="arrow-down" tone="warn" />;
  return (
    <div className="chart-marks" aria-hidden>
      {columns.flatMap(({ cacheMiss, compaction }, index) => [
        cacheMiss && mark(cacheMiss.id, index + 0.5, missed, `Cache miss: ${cacheMiss.text}.`),
        compaction !== undefined && mark(compaction, index, compacted, 'The context was compacted here.'),
      ])}
      {lastCompaction !== null && mark(lastCompaction, columns.length, compacted, 'The context was compacted here.')}
    </div>
  );
}
