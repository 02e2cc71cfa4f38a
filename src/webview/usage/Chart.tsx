import { useId, type KeyboardEvent, type ReactNode } from 'react';
import { formatCount, NOT_RECORDED } from '../../core/display/units';
import type { CacheAccounting, EventId } from '../../core/model/values';
import type { Column, UsageSeries } from '../../core/views/usage/types';
import { clicksOf, handleMarkKey, percent, selectMark, useMarkTips } from '../charts/marks';
import { roundStep } from '../charts/steps';
import { Facts } from '../controls/Facts';
import { Icon } from '../controls/Icon';
import { useInspector, useView } from '../state/hooks';
import { columnFacts, dropText } from './figures';
import { gridOf, heightOf, type Plot } from './plots';

/** Room for a round's number under its column. */
const NUMBER_PX = 44;
const PAGE_COLUMNS = 10;
const HEADROOM = 1.06;

interface Props {
  plot: Plot;
  series: UsageSeries;
  accounting: CacheAccounting;
  pixels: number;
  /** The first chart is taller, and carries the marks of compactions and cache drops. */
  isFirst: boolean;
}

function holds({ id, firstId, lastId, rounds }: Column, selected: EventId | null): boolean {
  return selected === id || (rounds > 1 && selected !== null && selected >= firstId && selected <= lastId);
}

export function Chart({
  plot: { title, figure, layers, format },
  series,
  accounting,
  pixels,
  isFirst,
}: Props): ReactNode {
  const inspector = useInspector();
  const tips = useMarkTips();
  const chartId = useId();
  const selected = useView((view) => view.selected);
  const { columns } = series;
  const current = columns.findIndex((column) => holds(column, selected));
  const top = HEADROOM * Math.max(...columns.map((column) => heightOf(column, layers)));
  const grid = gridOf(top, isFirst ? 5 : 3);
  const numberEvery = Math.max(1, roundStep((columns.length * NUMBER_PX) / pixels));
  const hasCompaction = series.lastCompaction !== null || columns.some(({ compaction }) => compaction !== undefined);
  const hasDrop = columns.some(({ cacheDrop }) => cacheDrop);
  const tipOf = (column: Column): ReactNode => <ColumnTip column={column} accounting={accounting} />;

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
          {(layers.length > 1 || layers[0]?.fill === 'fill-cache-read') &&
            layers.map(({ label, fill }) => (
              <li key={fill}>
                <span className={`swatch ${fill}`} /> {label}
              </li>
            ))}
          {isFirst && hasCompaction && (
            <li>
              <Icon name="fold" /> Compaction
            </li>
          )}
          {isFirst && hasDrop && (
            <li>
              <Icon name="arrow-down" tone="warn" /> Cache drop
            </li>
          )}
        </ul>
      </div>
      {isFirst && (hasCompaction || hasDrop) && <ContextMarks series={series} />}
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
              aria-label={nameOf(column, accounting)}
              aria-selected={index === current}
              aria-current={(isFirst && index === current) || undefined}
              data-compacted={column.compaction !== undefined || undefined}
              {...clicksOf(inspector, column.id)}
              {...tips.pointer(`${chartId} ${column.id}`, tipOf(column))}
            >
              {layers.map(({ field, fill }) => {
                const value = column[field];
                return value ? <div key={fill} className={fill} style={{ height: percent(value / top) }} /> : null;
              })}
              {(index === 0 || (index + 1) % numberEvery === 0) && (
                <span className="chart-number">{formatCount(index === 0 ? 1 : column.number + column.rounds - 1)}</span>
              )}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function nameOf(column: Column, accounting: CacheAccounting): string {
  const facts = columnFacts(column, accounting).map(({ label, value }) => `${label} ${value ?? NOT_RECORDED}`);
  return [column.label, ...facts].join(', ');
}

function ColumnTip({ column, accounting }: { column: Column; accounting: CacheAccounting }): ReactNode {
  return (
    <>
      <div className="event-hover-head">
        <strong>{column.label}</strong>
        {column.rounds > 1 && <p className="muted">Means per round. The bar leads to the largest context.</p>}
      </div>
      <Facts facts={columnFacts(column, accounting)} />
    </>
  );
}

/** Above the first chart. The keyboard finds the same in each column's name and tooltip. */
function ContextMarks({ series: { columns, lastCompaction } }: { series: UsageSeries }): ReactNode {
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
  const dropped = <Icon name="arrow-down" tone="warn" />;
  return (
    <div className="chart-marks" aria-hidden>
      {columns.flatMap(({ cacheDrop, compaction }, index) => [
        cacheDrop && mark(cacheDrop.id, index + 0.5, dropped, `The cache dropped ${dropText(cacheDrop)}.`),
        compaction !== undefined && mark(compaction, index, compacted, 'The context was compacted here.'),
      ])}
      {lastCompaction !== null && mark(lastCompaction, columns.length, compacted, 'The context was compacted here.')}
    </div>
  );
}
