import * as z from 'zod';
import { tokens } from '../shared/validate';

export const LATEST_VERSION = 3;

export const entrySchema = z.object({ message: z.object({ role: z.string() }) });
export const assistantSchema = z.object({ content: z.array(z.unknown()) });
export const toolCallSchema = z.object({ id: z.string(), name: z.string() });
export const toolResultSchema = z.object({ toolCallId: z.string() });
export const usageSchema = z.object({
  input: tokens,
  output: tokens,
  cacheRead: tokens,
  cacheWrite: tokens,
  cost: z.object({ total: z.number().nullish() }).nullish(),
});
