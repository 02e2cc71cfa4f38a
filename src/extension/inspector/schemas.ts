import * as z from 'zod';
import { bodyPart, count, eventId } from '../../core/views/params';
import type { Action, InspectorHost } from '../../protocol/inspector';
import type { Schemas } from '../page-connection';

const position = z.int().positive();
const location = z.object({
  path: z.string(),
  line: position,
  column: position,
  endLine: position,
  endColumn: position,
});

const action: z.ZodType<Action> = z.discriminatedUnion('name', [
  z.object({ name: z.literal('showSource'), id: eventId.nullable(), findingKey: z.string().optional() }),
  z.object({ name: z.literal('openRecord'), id: eventId }),
  z.object({ name: z.literal('openText'), id: eventId, part: bodyPart }),
  z.object({ name: z.literal('openLocation'), location }),
  z.object({ name: z.literal('copy'), text: z.string() }),
  z.object({ name: z.literal('copyEvent'), id: eventId }),
  z.object({ name: z.literal('openChange'), id: eventId, nth: count }),
  z.object({ name: z.literal('pickTrace'), traceId: z.string().nullable() }),
  z.object({ name: z.literal('openPrices') }),
  z.object({ name: z.literal('reload') }),
]);

export const INSPECTOR_SCHEMAS: Schemas<InspectorHost> = {
  ready: z.null(),
  // The worker checks the name and the parameters against the table of queries.
  query: z.object({ name: z.string(), params: z.unknown() }),
  select: eventId,
  act: action,
};
