import * as z from 'zod';
import type { UsageInput } from '../../model/usage';
import { isObject } from '../../source/node';
import { messageSchema as itemMessageSchema } from '../dialects/openai-responses/items';
import { tokens } from '../shared/validate';

export const envelopeSchema = z.object({ payload: z.custom(isObject, 'an object') });

export const messageSchema = z.object({ role: z.string(), ...itemMessageSchema.shape });

export const callSchema = z.object({ call_id: z.string(), name: z.string() });

export const usageSchema = z.object({
  input_tokens: tokens,
  cached_input_tokens: tokens,
  cache_write_input_tokens: tokens,
  output_tokens: tokens,
  reasoning_output_tokens: tokens,
  total_tokens: tokens,
});

export function toUsage(usage: z.infer<typeof usageSchema>): UsageInput {
  return {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens: usage.cached_input_tokens,
    cacheWriteTokens: usage.cache_write_input_tokens,
  };
}
