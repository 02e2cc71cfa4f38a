// VS Code decodes the query and the fragment of a URI more than once, so values travel there as opaque tokens.
import * as z from 'zod';
import { bodyPart, count, eventId } from '../../core/views/params';

const side = z.enum(['before', 'after']);

const tokenSchema = z.object({
  /** The trace's URI. */
  trace: z.string(),
  id: eventId.optional(),
  part: bodyPart.optional(),
  /** One side of the nth thing that the call did to a file. */
  change: z.object({ nth: count, side }).optional(),
  /** The round's own request, or the one before it. */
  request: side.optional(),
});
export type Token = z.infer<typeof tokenSchema>;

export function encodeToken(token: Token): string {
  return Buffer.from(JSON.stringify(token)).toString('base64url');
}

export function decodeToken(text: unknown): Token | undefined {
  try {
    return tokenSchema.parse(JSON.parse(Buffer.from(String(text), 'base64url').toString()));
  } catch {
    return undefined;
  }
}
