import type { EventId, Row, TraceState } from '../../core';
import type { View } from '../../core/views/params';
import { versionOf, type Inspector } from '../state/inspector';
import { messageOf } from '../../protocol/errors';
import { Store } from '../state/store';
import { windowStartFor } from './row-window';

const PAGE_ROWS = 100;
/** Rows loaded on each side of the screen: at once, ahead of scrolling, and at most. */
const NEAR_ROWS = 15;
const AHEAD_ROWS = 40;
const KEPT_ROWS = 300;
const SCREEN_ROWS = 25;

/** The rows on screen. `offset` is how many pixels of the first are scrolled away. */
export interface Viewport {
  first: number;
  last: number;
  offset: number;
  atEnd: boolean;
}

/** Where the list must scroll once it has drawn a listing. */
export interface Landing {
  index: number;
  /** `reveal` and `step` (a key press) scroll only as far as needed. */
  how: 'top' | 'end' | 'reveal' | 'step';
  offset?: number;
  focus?: boolean;
}

export interface Listing {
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

interface Loaded {
  total: number;
  rows: Map<number, Row>;
}

/**
 * Keeps the rows near the screen loaded. When the trace or the view changes, the old rows stay until
 * the new ones are all there, so nothing flickers. It does one thing at a time, the latest wish first.
 */
export class RowFeed extends Store<Listing> {
  private viewport: Viewport;
  private shown: Source | null = null;
  private triedKey: string | null = null;
  private wish: Landing | null = null;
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

  get visible(): Viewport {
    return this.viewport;
  }

  scrolled(viewport: Viewport): void {
    this.viewport = viewport;
    if (viewport.atEnd && this.value.unseen > 0) this.update({ unseen: 0 });
    void this.work();
  }

  /** Saves the position, and moves the window when the screen has come near its edge. */
  settled(): void {
    const { first: index, offset } = this.viewport;
    const { windowStart, total, rows } = this.value;
    this.inspector.view.update({ position: { index, offset, id: rows.get(index)?.id } });
    if (windowStartFor(index, windowStart, total ?? 0) !== windowStart) this.goTo({ index, how: 'top', offset });
  }

  /** A `step` also selects the row. */
  goTo(landing: Landing): void {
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
    for (const [index, row] of this.value.rows) if (row.id === id) return index;
    return null;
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
      return this.reveal(source, pending.id, pending.focus);
    }
    if (wish) {
      this.wish = null;
      return this.land(source, wish);
    }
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
      this.inspector.view.update({ filter: null });
      return this.reveal(sourceOf({ expanded: source.view.expanded }, source.state), id, focus);
    }
    this.inspector.view.update({ expanded });
    await this.land(sourceOf({ ...source.view, expanded }, source.state), { index, how: 'reveal', focus });
  }

  private async land(source: Source, landing: Landing): Promise<void> {
    const above = landing.how === 'top' ? NEAR_ROWS : SCREEN_ROWS;
    this.show(source, await this.load(source, landing.index - above, landing.index + SCREEN_ROWS), landing);
  }

  private async refresh(source: Source): Promise<void> {
    this.triedKey = source.key;
    const before = this.shown;
    const sameFilter = JSON.stringify(before?.view.filter) === JSON.stringify(source.view.filter);
    if (before && !sameFilter) {
      const index = await this.placeOf(source, this.inspector.view.value.selected);
      return this.land(source, index === null ? { index: 0, how: 'top' } : { index, how: 'reveal' });
    }

    const { first, last } = this.viewport;
    // The rows of an earlier reading have stale ids, but the saved position's is kept up to date.
    const { position } = this.inspector.view.value;
    const saved = position.index === first ? position : undefined;
    const anchor = before?.state.generation === source.state.generation ? this.value.rows.get(first) : saved;
    const shift = ((await this.placeOf(source, anchor?.id ?? null)) ?? first) - first;
    const loaded = await this.load(source, first + shift - NEAR_ROWS, last + shift + NEAR_ROWS);
    // The file is being read again and has not yet come as far as the user had.
    if (source.state.loading && first > 0 && loaded.total <= last + shift) return;

    const sameView = JSON.stringify(before?.view) === JSON.stringify(source.view);
    const isLive = sameView && source.state.growing && !source.state.loading && !before?.state.loading;
    const added = isLive ? loaded.total - (this.value.total ?? 0) : 0;
    if (added > 0 && this.viewport.atEnd) return this.land(source, { index: loaded.total - 1, how: 'end' });

    const { first: top, offset } = this.viewport;
    const moved = !before || shift !== 0 || top >= loaded.total;
    this.show(source, loaded, moved ? { index: top + shift, how: 'top', offset } : null);
    if (added > 0) this.update({ unseen: this.value.unseen + added });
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
    const lacks = (from: number, to: number): boolean => firstMissing(rows, from, Math.min(to, total ?? 0)) !== null;
    const margin = lacks(first, last + 1)
      ? NEAR_ROWS
      : lacks(first - AHEAD_ROWS, last + AHEAD_ROWS)
        ? 2 * AHEAD_ROWS
        : 0;
    if (margin === 0) return null;
    return this.load(source, first - margin, last + margin).then((loaded) => this.show(source, loaded, null));
  }

  private async load(source: Source, from: number, to: number): Promise<Loaded> {
    const isShown = source.key === this.shown?.key;
    const { selected } = this.inspector.view.value;
    const rows = new Map<number, Row>();
    for (const [index, row] of isShown ? this.value.rows : []) {
      if ((index > from - KEPT_ROWS && index < to + KEPT_ROWS) || row.id === selected) rows.set(index, row);
    }
    let total = isShown ? (this.value.total ?? Infinity) : Infinity;
    for (;;) {
      const offset = firstMissing(rows, from, Math.min(to, total));
      if (offset === null) return { total, rows };
      const limit = Math.min(PAGE_ROWS, to - offset);
      const page = await this.inspector.query('rows', { view: source.view, offset, limit });
      total = page.rows.length > 0 ? page.total : Math.min(page.total, offset);
      page.rows.forEach((row, index) => rows.set(offset + index, row));
    }
  }

  private show(source: Source, { total, rows }: Loaded, wanted: Landing | null): void {
    this.shown = source;
    this.triedKey = source.key;
    if (!wanted || total === 0) {
      this.update({ total, rows, error: null, windowStart: total === 0 ? 0 : this.value.windowStart });
      return;
    }
    const index = Math.max(0, Math.min(wanted.index, total - 1));
    const windowStart = windowStartFor(index, this.value.windowStart, total);
    const { first, last } = this.viewport;
    if (index < first || index > last) {
      this.viewport = { first: index, last: index, offset: wanted.offset ?? 0, atEnd: wanted.how === 'end' };
    }
    this.update({ total, rows, windowStart, landing: { ...wanted, index }, error: null });
    const row = rows.get(index);
    if (wanted.how === 'step' && row) this.inspector.select(row.id);
  }
}

function sourceOf(view: View, state: TraceState): Source {
  return { view, state, key: `${versionOf(state)} ${JSON.stringify(view)}` };
}

function firstMissing(rows: ReadonlyMap<number, Row>, from: number, to: number): number | null {
  for (let index = Math.max(0, from); index < to; index++) if (!rows.has(index)) return index;
  return null;
}
