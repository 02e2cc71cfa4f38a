import * as z from 'zod';
import { tokens } from '../shared/validate';

export const LATEST_VERSION = 1;

export const eventSchema = z.object({ type: z.string() });
export const promptSchema = z.object({ data: z.object({ content: z.string() }) });
export const messageSchema = z.object({ data: z.object({ toolRequests: z.array(z.unknown()).nullish() }) });
export const requestSchema = z.object({ toolCallId: z.string(), name: z.string() });
export const toolEventSchema = z.object({ data: z.object({ toolCallId: z.string() }) });
export const usageSchema = z
  .object({ inputTokens: tokens, outputTokens: tokens, cacheReadTokens: tokens, cacheWriteTokens: tokens })
  .nullish();
