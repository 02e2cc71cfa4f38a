import { createContext, use, useSyncExternalStore } from 'react';
import type { EventId } from '../../core/model/values';
import type { Inspector } from './inspector';
import type { Store } from './store';
import { toggleKey, type ViewState } from './view-state';

export const InspectorContext = createContext<Inspector | null>(null);

export function useInspector(): Inspector {
  const inspector = use(InspectorContext);
  if (!inspector) throw new Error('useInspector needs an InspectorContext above it.');
  return inspector;
}

/** Renders again only when the picked value changes, so `pick` must not build a new object. */
export function useStore<T extends object, Picked>(store: Store<T>, pick: (value: T) => Picked): Picked {
  return useSyncExternalStore(store.subscribe, () => pick(store.value));
}

export function useView<Picked>(pick: (view: ViewState) => Picked): Picked {
  return useStore(useInspector().view, pick);
}

/** A switch on a part of an event. It outlives the row, which is unmounted when it scrolls away. */
export function useToggle(id: EventId, part: string, initially = false): [boolean, (on: boolean) => void] {
  const inspector = useInspector();
  const on = useView((view) => view.toggles[toggleKey(id, part)] ?? initially);
  return [on, (next) => inspector.setToggle(id, part, next)];
}

/** Whether a long text is shown whole: as the user left it, or else because a search led into it. */
export function useShowAll(id: EventId, part: string): [boolean, (on: boolean) => void] {
  const [isFound] = useToggle(id, `found ${part}`);
  return useToggle(id, `all ${part}`, isFound);
}

export function useIsLoading(): boolean {
  return useStore(useInspector().trace, (trace) => Boolean(trace.state?.loading));
}
