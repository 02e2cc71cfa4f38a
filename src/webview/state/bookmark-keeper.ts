import type { Bookmark } from '../../core/analysis/bookmarks';
import type { EventId } from '../../core/model/values';
import type { Params, QueryName, Result } from '../../core/views';
import type { TraceState } from '../../core/views/types';
import type { Store } from './store';
import { idsIn, type ViewState, withIdsMoved } from './view-state';

type Query = <N extends QueryName>(name: N, params: Params<N>) => Promise<Result<N>>;

/** Keeps the view on the same events when the trace is read again, which can give them other ids. */
export class BookmarkKeeper {
  /** The reading that the view's ids belong to. Null while they are those of a saved view. */
  private generation: number | null = null;
  private latest: TraceState | null = null;
  private moving: { generation: number; done: Promise<void> } | null = null;
  private readonly asked = new Set<EventId>();

  constructor(
    private readonly view: Store<ViewState>,
    private readonly query: Query,
  ) {
    view.subscribe(() => void this.markNewIds());
  }

  /** Resolves when the view fits `state`, or at once while the trace is still being read. */
  async follow(state: TraceState): Promise<void> {
    const { generation } = (this.latest = state);
    if (state.loading || state.failure !== null) return;
    if (this.moving?.generation !== generation) this.moving = { generation, done: this.moveTo(generation) };
    await this.moving.done;
  }

  private async moveTo(generation: number): Promise<void> {
    const { bookmarks } = this.view.value;
    // A query fails when the trace does, which the page then shows.
    const found = bookmarks.length > 0 ? await this.query('findBookmarks', { bookmarks }).catch(() => null) : [];
    if (!found || this.latest?.generation !== generation) return;
    const newIds = new Map(bookmarks.map(({ id }, index) => [id, found[index]?.id ?? null]));
    this.generation = generation;
    this.view.update({ ...withIdsMoved(this.view.value, newIds), bookmarks: found.filter((each) => each !== null) });
  }

  /** A bookmark must be made while the file still holds the event, so as soon as the view names it. */
  private async markNewIds(): Promise<void> {
    const { generation, view, asked } = this;
    if (generation !== this.latest?.generation) return;
    const marked = new Set(view.value.bookmarks.map(({ id }) => id));
    const ids = [...idsIn(view.value)].filter((id) => !marked.has(id) && !asked.has(id));
    if (ids.length === 0) return;
    for (const id of ids) asked.add(id);
    const made = await this.query('bookmarks', { ids }).catch((): Bookmark[] => []);
    if (generation === this.latest.generation) {
      const wanted = idsIn(view.value);
      view.update({ bookmarks: [...view.value.bookmarks, ...made].filter(({ id }) => wanted.has(id)) });
    }
    for (const id of ids) asked.delete(id);
  }
}
