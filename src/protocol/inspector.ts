// What the inspector's page and the extension host say to each other. Everything here survives JSON.stringify.
import type { Location } from '../core/analysis/location';
import type { EventId } from '../core/model/values';
import type { BodyPart, TraceState } from '../core/views/types';

/** What only the host can do. */
export type Action =
  /** The source of a finding, else of an event, else the file. */
  | { name: 'showSource'; id: EventId | null; findingKey?: string }
  | { name: 'openRecord'; id: EventId }
  /** A whole body, in a read-only editor. */
  | { name: 'openText'; id: EventId; part: BodyPart }
  | { name: 'openLocation'; location: Location }
  | { name: 'copy'; text: string }
  /** Asks in which form, and copies the event. */
  | { name: 'copyEvent'; id: EventId }
  /** The nth thing that a call did to a file, in the diff editor. */
  | { name: 'openChange'; id: EventId; nth: number }
  /** Null picks all the traces of the file. */
  | { name: 'pickTrace'; traceId: string | null }
  | { name: 'openPrices' }
  | { name: 'reload' };

export interface InspectorHost {
  /** Called each time the page loads. The host then sends `state`, and any `reveal` that it has held back. */
  ready(_: null): void;
  query(query: { name: string; params: unknown }): unknown;
  /** The user selected an event. Never called in answer to `reveal`. */
  select(id: EventId): void;
  act(action: Action): void;
}

export interface InspectorPage {
  /** `prices` is the `agentTrace.prices` setting, unchecked. */
  state(shown: { state: TraceState; fileName: string; prices?: unknown }): void;
  search(_: null): void;
  /** A null id stands for a finding that belongs to no event. */
  reveal(target: { id: EventId | null; findingKey?: string; focus: boolean }): void;
}
