// What the inspector's page and the extension host say to each other. The page takes only types from here.
import * as z from 'zod';
import type { EventId, TraceState } from '../core';
import { bookmarkSchema } from '../core/analysis/bookmarks';
import { bodyPart, count, eventId } from '../core/views/params';
import type { ApiOf } from './rpc';

const position = z.int().positive();
const location = z.object({
  path: z.string(),
  line: position,
  column: position,
  endLine: position,
  endColumn: position,
});

/** What only the host can do. */
const action = z.discriminatedUnion('name', [
  // The source of a finding, else of an event, else the file.
  z.object({ name: z.literal('showSource'), id: eventId.nullable(), findingKey: z.string().optional() }),
  z.object({ name: z.literal('openRecord'), id: eventId }),
  // A whole body, in a read-only editor.
  z.object({ name: z.literal('openText'), id: eventId, part: bodyPart }),
  z.object({ name: z.literal('openLocation'), location }),
  z.object({ name: z.literal('copy'), text: z.string() }),
  z.object({ name: z.literal('copyEvent'), id: eventId }),
  // The nth thing that a call did to a file, in the diff editor.
  z.object({ name: z.literal('openChange'), id: eventId, nth: count }),
  // A round's request and the one before it, in the diff editor.
  z.object({ name: z.literal('compareRequests'), id: eventId }),
  // Null picks all the traces of the file.
  z.object({ name: z.literal('pickTrace'), traceId: z.string().nullable() }),
  z.object({ name: z.literal('showRuns') }),
  // One finding's fix, as an unsaved edit of the source.
  z.object({ name: z.literal('fix'), findingKey: z.string() }),
  // The whole of one file, which may be a sub-agent's.
  z.object({ name: z.literal('repair'), path: z.string() }),
  z.object({ name: z.literal('openPrices') }),
  z.object({ name: z.literal('createMapping') }),
  z.object({ name: z.literal('reload') }),
]);
export type Action = z.infer<typeof action>;

/** What a page had selected when its state was last saved. */
const savedSelection = z.object({ bookmark: bookmarkSchema.nullable(), findingKey: z.string().nullable() });
export type SavedSelection = z.infer<typeof savedSelection>;

export const INSPECTOR_SCHEMAS = {
  /** Called each time the page loads. The host then sends `state`, and any `reveal` that it has held back. */
  ready: savedSelection,
  /** The worker checks the name and the parameters against the table of queries. */
  query: z.object({ name: z.string(), params: z.unknown() }),
  /** The user selected an event. Never called in answer to `reveal`. */
  select: eventId,
  act: action,
  /** The user has set a filter or a search, which would be lost with a preview tab. */
  keepOpen: z.null(),
};
export type InspectorHost = ApiOf<typeof INSPECTOR_SCHEMAS>;

export interface InspectorPage {
  state(shown: { state: TraceState; fileName: string }): void;
  search(_: null): void;
  /** A null id stands for a finding that belongs to no event. */
  reveal(target: { id: EventId | null; findingKey?: string; focus: boolean }): void;
}
