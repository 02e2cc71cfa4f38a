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

export type WebviewMessage =
  /** Sent each time the page loads. The host answers with `state`, and holds any `reveal` until then. */
  | { type: 'ready' }
  | { type: 'query'; requestId: number; name: string; params: unknown }
  | { type: 'cancel'; requestId: number }
  /** The user selected an event. Never sent in answer to `reveal`. */
  | { type: 'select'; id: EventId }
  | { type: 'action'; action: Action };

export type HostMessage =
  /** `prices` is the `agentTrace.prices` setting, unchecked. */
  | { type: 'state'; state: TraceState; fileName: string; prices?: unknown }
  | { type: 'reply'; requestId: number; result: unknown }
  | { type: 'error'; requestId: number; message: string }
  | { type: 'search' }
  /** A null id stands for a finding that belongs to no event. */
  | { type: 'reveal'; id: EventId | null; findingKey?: string; focus: boolean };
