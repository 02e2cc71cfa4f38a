import { LRUCache } from 'lru-cache';
import type { EventId, Params, QueryName, Result, TraceState } from '../../core';
import type { SearchPattern } from '../../core/analysis/search/pattern';
import type { CurrentMatch } from '../../core/views/search';
import type { Action, InspectorHost, InspectorPage } from '../../protocol/inspector';
import { Peer } from '../../protocol/rpc';
import { BookmarkKeeper } from './bookmark-keeper';
import type { Host } from './host';
import { Store } from './store';
import { fromSaved, INITIAL_VIEW, toggleKey, toSaved, TRANSCRIPT_TAB, type ViewState } from './view-state';

/** Enough for the cards of several screens, so that a row scrolled back in has its height at once. */
const ANSWERS_KEPT = 200;

type ViewPart = 'search' | 'files' | 'timeline' | 'usage' | 'context';

interface RevealOptions {
  findingKey?: string;
  /** Whether the keyboard's focus moves to the event. It does by default. */
  focus?: boolean;
}

/** One page's link to its trace: queries, actions, the view's state and the one selection. */
export class Inspector {
  /** `state` is null until the host has answered. */
  readonly trace = new Store<{ state: TraceState | null; fileName: string }>({
    state: null,
    fileName: '',
  });
  readonly view: Store<ViewState>;
  /** Holds a revealed event until the transcript has taken it, as the transcript may not be on screen yet. */
  readonly reveals = new Store<{ pending: { id: EventId; focus: boolean } | null }>({ pending: null });
  /** The same for the search box, which is to take the focus. */
  readonly searchFocus = new Store({ pending: false });
  /** The search that has matches, and how often the user has asked to be led to one. */
  readonly matches = new Store<{ pattern: SearchPattern | null; jumps: number }>({ pattern: null, jumps: 0 });
  /** The current match, while its row can't show it in place. */
  readonly passage = new Store<{ match: CurrentMatch | null }>({ match: null });
  /** Recent answers, kept by `useQuery`. */
  readonly answers = new LRUCache<string, { version: string; result: unknown }>({ max: ANSWERS_KEPT });
  private readonly host: Peer<InspectorHost, InspectorPage>;

  constructor(host: Host) {
    this.view = new Store(fromSaved(host.restore()));
    this.view.subscribe(() => host.save(toSaved(this.view.value)));
    const keeper = new BookmarkKeeper(this.view, (name, params) => this.query(name, params));
    // A new reading is shown only once the view has its ids, and what the host says next waits for that.
    let shown: Promise<unknown> = Promise.resolve();
    this.host = new Peer(host, {
      state: ({ state, fileName }) => {
        shown = Promise.all([shown, keeper.follow(state)]).then(() => this.trace.update({ state, fileName }));
      },
      search: () => shown.then(() => this.openSearch()),
      reveal: (target) => shown.then(() => this.show(target.id, target)),
    });
    this.keepOpenOnceNarrowed();
    const { bookmarks, selected, selectedFinding: findingKey } = this.view.value;
    this.host.notify('ready', { bookmark: bookmarks.find(({ id }) => id === selected) ?? null, findingKey });
  }

  query<N extends QueryName>(name: N, params: Params<N>, signal?: AbortSignal): Promise<Result<N>> {
    return this.host.call('query', { name, params }, { signal }) as Promise<Result<N>>;
  }

  act(action: Action): void {
    this.host.notify('act', action);
  }

  /** Selects an event where the user already sees it. Nothing scrolls or opens. */
  select(id: EventId): void {
    if (id === this.view.value.selected) return;
    this.view.update({ selected: id, selectedFinding: null });
    this.host.notify('select', id);
  }

  /** Selects an event and shows it in the transcript, opened. A finding without an event shows in the list. */
  reveal(id: EventId | null, options: RevealOptions = {}): void {
    if (id !== null) this.select(id);
    this.show(id, options);
  }

  updatePart<Part extends ViewPart>(part: Part, change: Partial<ViewState[Part]>): void {
    this.view.update({ [part]: { ...this.view.value[part], ...change } });
  }

  openSearch(): void {
    this.view.update({ tab: TRANSCRIPT_TAB, search: { ...this.view.value.search, isOpen: true } });
    this.searchFocus.update({ pending: true });
  }

  setToggle(id: EventId, part: string, on: boolean): void {
    this.view.update({ toggles: { ...this.view.value.toggles, [toggleKey(id, part)]: on } });
  }

  setExpanded(id: EventId, on: boolean): void {
    const others = this.view.value.expanded.filter((other) => other !== id);
    this.view.update({ expanded: on ? [...others, id] : others });
  }

  pickTrace(traceId: string | null): void {
    // Ids name other events in another trace.
    this.view.update({ ...INITIAL_VIEW, tab: this.view.value.tab, isGlanceOpen: this.view.value.isGlanceOpen });
    this.act({ name: 'pickTrace', traceId });
  }

  /** As an edit does for a text: any click in Problems replaces a preview tab. */
  private keepOpenOnceNarrowed(): void {
    const stop = this.view.subscribe(() => {
      const { filter, search } = this.view.value;
      if (!filter && !search.text) return;
      stop();
      this.host.notify('keepOpen', null);
    });
  }

  private show(id: EventId | null, { findingKey, focus = true }: RevealOptions): void {
    const selectedFinding = findingKey ?? null;
    if (id === null) {
      this.view.update({ panel: 'findings', selected: null, selectedFinding });
      return;
    }
    this.view.update({ tab: TRANSCRIPT_TAB, selected: id, selectedFinding });
    this.setToggle(id, 'open', true);
    this.reveals.update({ pending: { id, focus } });
  }
}

/** Changes whenever an answer may have. */
export function versionOf(state: TraceState): string {
  return `${state.generation}.${state.revision}`;
}
