import type { Bookmark } from '../../core/analysis/bookmarks';
import type { Filter } from '../../core/analysis/filter';
import type { Stretch } from '../../core/analysis/time/stretches';
import type { EventId } from '../../core/model/values';
import type { Measure } from '../../core/views/context/subject';
import type { SearchStart } from '../../core/views/search';
import type { AgentChoice } from '../../core/views/usage/types';

export type PanelName = 'findings' | 'invariants' | 'about';

export interface Position {
  index: number;
  offset: number;
  id?: EventId;
}

/** What the user has done to the view. It is saved as JSON and survives a reload. */
export interface ViewState {
  tab: string;
  /** The drawer under the header. `auto` until the user opens or closes one. */
  panel: PanelName | 'auto' | null;
  selected: EventId | null;
  selectedFinding: string | null;
  /** Folds and sub-agents whose rows are listed. */
  expanded: EventId[];
  filter: Filter | null;
  /** What is open above the transcript. */
  drawer: 'filter' | 'prompts' | null;
  /** Null until the user folds or opens At a glance. */
  isGlanceOpen: boolean | null;
  /** `index` is the current match's, or where to look for it. */
  search: { isOpen: boolean; text: string; matchCase: boolean; isRegex: boolean; index: number | SearchStart };
  /** `open` is by path. */
  files: { offset: number; open: Record<string, boolean>; scrollTop: number };
  /** Parts of events that were opened or closed, by `toggleKey`. */
  toggles: Record<string, boolean>;
  /** The row at the top of the transcript, and how many pixels of it are scrolled away. */
  position: Position;
  /** While a filter is on: where the reader was without it. */
  unfiltered: { position: Position; selected: EventId | null } | null;
  /** A null window is the whole run. `followed` is the selection that the list was last scrolled to. */
  timeline: { window: Stretch | null; firstRow: number; followed: EventId | null };
  usage: { agent: AgentChoice; scrollTop: number; sorts: Record<string, { by: string; ascending: boolean }> };
  /** `agent` is a number from the profile's list of agents, and `zoom` a frame's. */
  context: { agent: number; by: Measure; zoom: string[]; scrollTop: number };
  /** For the events that the fields above name. A new field that names one goes into `idsIn` and `withIdsMoved`. */
  bookmarks: Bookmark[];
}

export const TRANSCRIPT_TAB = 'transcript';

export const INITIAL_VIEW: ViewState = {
  tab: TRANSCRIPT_TAB,
  panel: 'auto',
  selected: null,
  selectedFinding: null,
  expanded: [],
  filter: null,
  drawer: null,
  isGlanceOpen: null,
  search: { isOpen: false, text: '', matchCase: false, isRegex: false, index: 0 },
  files: { offset: 0, open: {}, scrollTop: 0 },
  toggles: {},
  position: { index: 0, offset: 0 },
  unfiltered: null,
  timeline: { window: null, firstRow: 0, followed: null },
  usage: { agent: 'main', scrollTop: 0, sorts: {} },
  context: { agent: 0, by: 'tokens', zoom: [], scrollTop: 0 },
  bookmarks: [],
};

/** Raise it when a field changes its meaning, so that a state saved by another release is dropped. */
const VERSION = 1;

export function toSaved(view: ViewState): unknown {
  return { version: VERSION, view };
}

export function fromSaved(saved: unknown): ViewState {
  const { version, view } = (saved ?? {}) as { version?: number; view?: Partial<ViewState> };
  return version === VERSION ? { ...INITIAL_VIEW, ...view } : INITIAL_VIEW;
}

/** `part` is `open` for an event's card, and any other name for something inside it. */
export function toggleKey(id: EventId, part: string): string {
  return `${id}:${part}`;
}

export function idsIn({ selected, position, unfiltered, expanded, toggles }: ViewState): Set<EventId> {
  const ids = [selected, position.id, ...expanded, ...Object.keys(toggles).map((key) => parseInt(key))];
  return new Set([...ids, unfiltered?.position.id, unfiltered?.selected].flatMap((id) => id ?? []));
}

/** `newIds` gives null for an event that is gone. An id that it lacks stays as it is. */
export function withIdsMoved(view: ViewState, newIds: ReadonlyMap<EventId, EventId | null>): ViewState {
  const move = (id: EventId | null = null): EventId | null =>
    id === null || !newIds.has(id) ? id : (newIds.get(id) ?? null);
  const toggles = Object.entries(view.toggles).flatMap(([key, on]) => {
    const id = move(parseInt(key));
    return id === null ? [] : [[key.replace(/^\d+/, String(id)), on] as const];
  });
  const moved = (position: Position): Position => ({ ...position, id: move(position.id) ?? undefined });
  const { unfiltered } = view;
  return {
    ...view,
    selected: move(view.selected),
    expanded: view.expanded.flatMap((id) => move(id) ?? []),
    toggles: Object.fromEntries(toggles),
    position: moved(view.position),
    unfiltered: unfiltered && { position: moved(unfiltered.position), selected: move(unfiltered.selected) },
    timeline: { ...view.timeline, followed: move(view.timeline.followed) },
  };
}
