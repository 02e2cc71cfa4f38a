import './RunTable.css';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import { Icon } from '../controls/Icon';
import { rowForKey } from '../controls/list-keys';
import { pageAt, RowScroll } from '../controls/row-scroll';
import { useSize } from '../state/use-size';
import { type Column, figuresShown, labelOf, WORD_COLUMNS } from './columns';
import { lineElementId, TableLine } from './TableLine';
import { type Runs, useRuns, useRunsView, useStatus } from './runs';
import { useLatest } from './use-latest';

/** In pixels, as in RunTable.css. Where room is short, a run's figures go under its words. */
const LAYOUTS = { wide: { line: 44, head: 28 }, stacked: { line: 64, head: 44 } };
const WIDE_PX = 900;
const KEYS = /^(?:Arrow\w+|Page\w+|Home|End|Enter| |h)$/;

/** The worker knows where a line is, as it may lie outside the page's window of them. */
async function press(
  runs: Runs,
  event: { key: string; altKey: boolean },
  scroll: RowScroll,
  total: number,
): Promise<void> {
  const { listing, selected, firstRow } = runs.view.value;
  const found = selected === null ? null : await runs.peer.call('find', { listing, id: selected });
  const pageRows = Math.floor(scroll.rowsInView);
  const offset = rowForKey(event.key, { index: found?.index ?? null, first: Math.ceil(firstRow), pageRows, total });
  if (offset !== undefined) {
    const [line] = (await runs.peer.call('lines', { listing, offset, limit: 1 })).items;
    if (line) runs.view.update({ selected: line.id, firstRow: scroll.showing(offset, firstRow) });
    return;
  }
  if (!found) return;
  const { line } = found;
  const foldingKey = listing.unfolded.includes(line.id) ? 'ArrowLeft' : 'ArrowRight';
  if (event.key === foldingKey || (line.kind === 'group' && /^(?:Enter| )$/.test(event.key))) runs.toggleFold(line.id);
  else if (event.key === 'Enter') runs.open(line.id, event);
  else if (event.key === ' ' && line.kind === 'run') runs.togglePick(line.id);
  else if (event.key === 'h' && line.kind === 'run') runs.open(line.id, event, 'highlight');
}

export function RunTable({ hasScores }: { hasScores: boolean }): ReactNode {
  const runs = useRuns();
  const { listing, firstRow, selected, picked } = useRunsView((view) => view);
  const isReading = useStatus((status) => status.phase === 'reading');
  const table = useRef<HTMLDivElement>(null);
  const size = useSize(table);
  const layout = size.width < WIDE_PX ? 'stacked' : 'wide';
  const { line: linePx, head } = LAYOUTS[layout];
  const height = Math.max(0, size.height - head);
  const slice = useLatest('lines', { listing, ...pageAt(firstRow, height, linePx) });
  const { total = 0, offset = 0, items = [] } = slice ?? {};
  // While rows still come in, there is room for the place that the table had before a reload.
  const length = isReading ? Math.max(total, Math.ceil(firstRow && firstRow + height / linePx)) : total;
  const scroll = new RowScroll(length, height, linePx);
  const drawn = items
    .map((line, at) => ({ line, index: offset + at }))
    .filter(({ index }) => scroll.isNear(index, firstRow));
  const keys = useRef(Promise.resolve());

  // The saved row is the truth, and the scroll bar follows it.
  const wantedTop = slice && height > 0 ? scroll.scrollTopOf(firstRow) : null;
  useLayoutEffect(() => {
    const element = table.current;
    if (element && wantedTop !== null && Math.abs(element.scrollTop - wantedTop) > 1) element.scrollTop = wantedTop;
  }, [wantedTop]);

  function handleKey(event: KeyboardEvent): void {
    const { key, altKey, ctrlKey, metaKey, target, currentTarget } = event;
    if (target !== currentTarget || ctrlKey || metaKey || !KEYS.test(key)) return;
    event.preventDefault();
    // In turn, so that a quick Enter acts on the line that the arrow before it leads to.
    keys.current = keys.current
      .then(() => press(runs, { key, altKey }, scroll, total))
      .catch((error: unknown) => runs.fail(error));
  }

  const active = drawn.find(({ line }) => line.id === selected);
  const headings = (columns: Column[]): ReactNode => columns.map((column) => <Heading key={column} column={column} />);
  return (
    <div
      ref={table}
      role="treegrid"
      className={`run-table is-${layout}${hasScores ? ' has-scores' : ''}${listing.groupBy === 'none' ? '' : ' is-grouped'}`}
      aria-label="Runs"
      aria-rowcount={total + 1}
      aria-activedescendant={active && lineElementId(active.index)}
      tabIndex={0}
      onKeyDown={handleKey}
      onScroll={({ currentTarget }) => runs.view.update({ firstRow: scroll.firstRowAt(currentTarget.scrollTop) })}
    >
      <div role="row" className="run-head" aria-rowindex={1}>
        <div className="lead">{headings([...WORD_COLUMNS, 'start'])}</div>
        <div className="figures">
          {headings([...figuresShown(hasScores), 'findings'])}
          <div role="columnheader" className="visually-hidden">
            Top highlight
          </div>
        </div>
      </div>
      <div role="rowgroup" className="run-lines" style={{ height: scroll.heightPx }}>
        {drawn.map(({ line, index }) => (
          <TableLine
            key={line.id}
            line={line}
            index={index}
            top={scroll.topOf(index, firstRow)}
            groupBy={listing.groupBy}
            hasScores={hasScores}
            isSelected={line.id === selected}
            isUnfolded={listing.unfolded.includes(line.id)}
            isPicked={picked.includes(line.id)}
          />
        ))}
      </div>
    </div>
  );
}

function Heading({ column }: { column: Column }): ReactNode {
  const runs = useRuns();
  const order = useRunsView(({ listing }) => (listing.sortBy === column ? listing.order : undefined));
  const ascends = order ? order === 'descending' : WORD_COLUMNS.includes(column);
  return (
    <div role="columnheader" className={`cell-${column}`} aria-sort={order}>
      <button type="button" onClick={() => runs.list({ sortBy: column, order: ascends ? 'ascending' : 'descending' })}>
        {labelOf(column)}
        {order && <Icon name={order === 'ascending' ? 'arrow-up' : 'arrow-down'} />}
      </button>
    </div>
  );
}
