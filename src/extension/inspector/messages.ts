// The page shows untrusted text, so nothing that it sends is taken on trust.
import * as z from 'zod';
import { bodyPart, count, eventId } from '../../core/views/params';
import type { Action, WebviewMessage } from '../../protocol/messages';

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

export const webviewMessage: z.ZodType<WebviewMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('query'), requestId: count, name: z.string(), params: z.unknown() }),
  z.object({ type: z.literal('cancel'), requestId: count }),
  z.object({ type: z.literal('select'), id: eventId }),
  z.object({ type: z.literal('action'), action }),
]);
