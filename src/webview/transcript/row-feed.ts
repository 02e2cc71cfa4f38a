import type { EventId, Row, TraceState } from '../../core';
import type { View } from '../../core/views/params';
import { versionOf, type Inspector } from '../state/inspector';
import { messageOf } from '../../protocol/errors';
import { Store } from '../state/store';
import type { Position, ViewState } from '../state/view-state';
import { lacksRows, type Loaded, loadRows } from './row-pages';
import { windowStartFor } from './row-window';

/** Rows loaded on each side of the screen: at once, ahead of scrolling, and at most. */
const NEAR_ROWS = 15;
const AHEAD_ROWS = 40;
const KEPT_ROWS = 300;
const SCREEN_ROWS = 25;

/** The rows on screen. `offset` is how many pixels of the first are scrolled away. */
interface VisibleRows {
  first: number;
  last: number;
  offset: number;
  atEnd: boolean;
}

/** Where the list must scroll once it has drawn a listing. */
export interface Landing {
  index: number;
  /** `reveal` and `step` (a key press) scroll only as far as needed. `end` is the last row, whichever that is by then. */
  how: 'top' | 'end' | 'reveal' | 'step';
  offset?: number;
  focus?: boolean;
}

interface RowListing {
  /** Null until the first page has come. */
  total: number | null;
  rows: ReadonlyMap<number, Row>;
  windowStart: number;
  landing: Landing | null;
  /** Rows added while the user was away from the end. */
  unseen: number;
  error: string | null;
}

/** What rows are an answer to. Rows of two sources are never shown together. */
interface Source {
  view: View;
  state: TraceState;
  key: string;
}

/**
 * Keeps the rows near the screen loaded. When the trace or the view changes, the old rows stay until
 * the new ones are all there, so nothing flickers. It does one thing at a time, the latest wish first.
 */
export class RowFeed extends Store<RowListing> {
  /** The rows on screen, for the ruler. Apart from the listing, so that scrolling doesn't draw the list again. */
  readonly screen = new Store({ first: 0, last: 0 });
  private viewport: VisibleRows;
  private shown: Source | null = null;
  private triedKey: string | null = null;
  private wish: Landing | null = null;
  /** The jump to the end that was asked for while the file was being read, until the reader goes elsewhere. */
  private earlyEnd: Landing | null = null;
  private busy = false;
  private running = false;

  constructor(private readonly inspector: Inspector) {
    super({ total: null, rows: new Map(), windowStart: 0, landing: null, unseen: 0, error: null });
    const { index, offset } = inspector.view.value.position;
    this.viewport = { first: index, last: index + SCREEN_ROWS, offset, atEnd: false };
  }

  /** Follows the trace, the view and reveals until the returned function is called. */
  start(): () => void {
    const { trace, view, reveals } = this.inspector;
    const stops = [trace, view, reveals].map((store) => store.subscribe(() => void this.work()));
    this.running = true;
    void this.work();
    return () => {
      this.running = false;
      stops.forEach((stop) => stop());
    };
  }

  get visible(): VisibleRows {
    return this.viewport;
  }

  scrolled(viewport: VisibleRows): void {
    this.viewport = viewport;
    this.screen.update({ first: viewport.first, last: viewport.last });
    if (viewport.atEnd && this.value.unseen > 0) this.update({ unseen: 0 });
    void this.work();
  }

  /** Saves the position, and moves the window when the screen has come near its edge. */
  settled(): void {
    const { first: index, offset } = this.viewport;
    const { windowStart, total } = this.value;
    this.savePosition();
    if (!this.wish && windowStartFor(index, windowStart, total ?? 0) !== windowStart)
      this.moveTo({ index, how: 'top', offset });
  }

  /** Only a saved position gets a bookmark, and so outlives a rewrite of the file. */
  savePosition(): void {
    this.inspector.view.update({ position: this.position() });
  }

  /** A landing that takes the focus by a key also selects its row. */
  goTo(landing: Landing): void {
    this.earlyEnd = landing.how === 'end' && this.inspector.trace.value.state?.loading ? landing : null;
    this.moveTo(landing);
  }

  /** The reader has turned to something else, and is not to be taken to the end any more. */
  stay(): void {
    this.earlyEnd = null;
  }

  private moveTo(landing: Landing): void {
    const { total, rows } = this.value;
    // Key presses come faster than replies, and each must start from the row that the last one reached.
    if (landing.how === 'step' && this.shown && total !== null && rows.has(landing.index) && !this.wish) {
      this.show(this.shown, { total, rows: new Map(rows) }, landing);
    } else {
      this.wish = landing;
    }
    void this.work();
  }

  indexOf(id: EventId | null): number | null {
    return indexIn(this.value.rows, id);
  }

  private position(): Position {
    const { first: index, offset } = this.viewport;
    return { index, offset, id: this.value.rows.get(index)?.id };
  }

  private async work(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    for (let task = this.nextTask(true); task;) {
      const error = await task.then(() => null, messageOf);
      if (error !== null) this.update({ error });
      // Missing rows are not asked for again straight after a failure, which would never end.
      task = this.nextTask(error === null);
    }
    this.busy = false;
  }

  private nextTask(mayFill: boolean): Promise<void> | null {
    const source = this.source();
    if (!source || !this.running) return null;
    const { wish } = this;
    const { pending } = this.inspector.reveals.value;
    if (pending) {
      this.inspector.reveals.update({ pending: null });
      this.stay();
      return this.reveal(source, pending.id, pending.focus);
    }
    if (wish) {
      this.wish = null;
      return this.land(source, wish);
    }
    if (this.earlyEnd && !source.state.loading) return this.landAtEnd(source, this.earlyEnd);
    if (source.key !== this.triedKey) return this.refresh(source);
    return mayFill && source.key === this.shown?.key ? this.fill(source) : null;
  }

  private source(): Source | null {
    const { state } = this.inspector.trace.value;
    const { expanded, filter } = this.inspector.view.value;
    return state && sourceOf(filter ? { expanded, filter } : { expanded }, state);
  }

  private async reveal(source: Source, id: EventId, focus: boolean): Promise<void> {
    const { index, expanded } = await this.inspector.query('rowOf', { view: source.view, id });
    if (index === null) {
      if (!source.view.filter) return;
      this.inspector.view.update({ filter: null, unfiltered: null });
      return this.reveal(sourceOf({ expanded: source.view.expanded }, source.state), id, focus);
    }
    this.inspector.view.update({ expanded });
    await this.land(sourceOf({ ...source.view, expanded }, source.state), { index, how: 'reveal', focus });
  }

  private async land(source: Source, landing: Landing): Promise<void> {
    const above = landing.how === 'top' ? NEAR_ROWS : SCREEN_ROWS;
    this.show(source, await this.load(source, landing.index - above, landing.index + SCREEN_ROWS), landing);
  }

  private async landAtEnd(source: Source, landing: Landing): Promise<void> {
    this.earlyEnd = null;
    const { total } = await this.load(source, 0, 1);
    await this.land(source, { ...landing, index: total - 1 });
  }

  private async refresh(source: Source): Promise<void> {
    this.triedKey = source.key;
    const before = this.shown;
    const { position, selected, unfiltered } = this.inspector.view.value;
    const { filter } = source.view;
    if (!filter && unfiltered) return this.leaveFilter(source, unfiltered);
    if (filter && !unfiltered) {
      this.inspector.view.update({ unfiltered: { position: before ? this.position() : position, selected } });
    }
    if (before && JSON.stringify(before.view.filter) !== JSON.stringify(filter)) {
      const index = await this.placeOf(source, selected);
      return this.land(source, index === null ? { index: 0, how: 'top' } : { index, how: 'reveal' });
    }

    const { first, last, atEnd } = this.viewport;
    // The rows of an earlier reading have stale ids, but the saved position's is kept up to date.
    const saved = position.index === first ? position : undefined;
    const anchor = before?.state.generation === source.state.generation ? this.value.rows.get(first) : saved;
    const asked = (await this.placeOf(source, anchor?.id ?? null)) ?? first;
    const loaded = await this.load(source, asked - NEAR_ROWS, asked + last - first + (atEnd ? AHEAD_ROWS : NEAR_ROWS));
    // The trace may have grown above the anchor between the two answers.
    const shift = (indexIn(loaded.rows, anchor?.id) ?? asked) - first;
    // The file is being read again and has not yet come as far as the user had.
    if (source.state.loading && first > 0 && loaded.total <= last + shift) return;

    const { first: top, offset } = this.viewport;
    const moved = !before || shift !== 0 || top >= loaded.total;
    this.keepPlace(source, loaded, moved ? { index: top + shift, how: 'top', offset } : null);
  }

  /** Goes to the event that was picked in the filter, or else back to where the reader was. */
  private async leaveFilter(source: Source, left: NonNullable<ViewState['unfiltered']>): Promise<void> {
    const { selected } = this.inspector.view.value;
    this.inspector.view.update({ unfiltered: null });
    if (selected !== null && selected !== left.selected) return this.reveal(source, selected, false);
    const { id = null, index, offset } = left.position;
    await this.land(source, { index: (await this.placeOf(source, id)) ?? index, how: 'top', offset });
  }

  /** Whether the rows shown and those of `source` are one list at two moments of a run. */
  private isLive({ view, state }: Source): boolean {
    const { shown } = this;
    if (!shown || shown.state.loading || state.loading) return false;
    const isSameRun = state.growing || state.generation === shown.state.generation;
    return isSameRun && JSON.stringify(view) === JSON.stringify(shown.view);
  }

  /** Any answer can be the first to tell of new rows, so every answer that the user didn't ask for comes through here. */
  private keepPlace(source: Source, loaded: Loaded, landing: Landing | null): void {
    const hasGrown = loaded.total > (this.value.total ?? 0) || (source.state.growing && source.key !== this.shown?.key);
    const follows = hasGrown && this.viewport.atEnd && this.isLive(source);
    this.show(source, loaded, follows ? { index: loaded.total - 1, how: 'end' } : landing);
  }

  /** An event's row, if the view lists it as it is. */
  private async placeOf({ view }: Source, id: EventId | null): Promise<number | null> {
    if (id === null) return null;
    // The event may be gone after a rewrite, which is no failure of the list.
    const found = await this.inspector.query('rowOf', { view, id }).catch(() => null);
    return found?.expanded.length === view.expanded.length ? found.index : null;
  }

  private fill(source: Source): Promise<void> | null {
    const { first, last } = this.viewport;
    const { rows, total } = this.value;
    const lacks = (from: number, to: number): boolean => lacksRows(rows, from, Math.min(to, total ?? 0));
    const margin = lacks(first, last + 1)
      ? NEAR_ROWS
      : lacks(first - AHEAD_ROWS, last + AHEAD_ROWS)
        ? 2 * AHEAD_ROWS
        : 0;
    if (margin === 0) return null;
    return this.load(source, first - margin, last + margin).then((loaded) => {
      this.keepPlace(source, loaded, null);
      // The scroll ended before its top row had come.
      const { index, id } = this.inspector.view.value.position;
      if (id === undefined && index === this.viewport.first) this.savePosition();
    });
  }

  private load(source: Source, from: number, to: number): Promise<Loaded> {
    const isShown = source.key === this.shown?.key;
    const { selected } = this.inspector.view.value;
    const rows = new Map<number, Row>();
    for (const [index, row] of isShown ? this.value.rows : []) {
      if ((index > from - KEPT_ROWS && index < to + KEPT_ROWS) || row.id === selected) rows.set(index, row);
    }
    const total = isShown ? (this.value.total ?? Infinity) : Infinity;
    return loadRows(this.inspector, source.view, { total, rows }, from, to);
  }

  private show(source: Source, { total, rows }: Loaded, wanted: Landing | null): void {
    const isToEnd = wanted?.how === 'end';
    const unseen = isToEnd ? 0 : this.unseenAfter(source, total);
    this.shown = source;
    this.triedKey = source.key;
    if (!wanted || total === 0) {
      this.update({ total, rows, unseen, error: null, windowStart: total === 0 ? 0 : this.value.windowStart });
      return;
    }
    const index = isToEnd ? total - 1 : Math.max(0, Math.min(wanted.index, total - 1));
    const windowStart = windowStartFor(index, this.value.windowStart, total);
    const { first, last } = this.viewport;
    if (index < first || index > last) {
      this.viewport = { first: index, last: index, offset: wanted.offset ?? 0, atEnd: isToEnd };
    }
    this.update({ total, rows, unseen, windowStart, landing: { ...wanted, index }, error: null });
    const row = rows.get(index);
    if (wanted.how !== 'reveal' && wanted.focus && row) this.inspector.select(row.id);
  }

  private unseenAfter(source: Source, total: number): number {
    const { unseen, total: before } = this.value;
    if (this.isLive(source)) return Math.max(0, unseen + total - (before ?? total));
    // The count is of rows in one filter's list.
    return JSON.stringify(source.view.filter) === JSON.stringify(this.shown?.view.filter) ? unseen : 0;
  }
}

function sourceOf(view: View, state: TraceState): Source {
  return { view, state, key: `${versionOf(state)} ${JSON.stringify(view)}` };
}

function indexIn(rows: ReadonlyMap<number, Row>, id: EventId | null = null): number | null {
  for (const [index, row] of rows) if (row.id === id) return index;
  return null;
}
