import * as z from 'zod';
import type { UsageInput } from '../../model/usage';
import { tokens } from '../shared/validate';

export const LATEST_VERSION = 2;

export const versionSchema = z.int().positive();

export const usageSchema = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_tokens: tokens,
  cache_creation_tokens: tokens,
  cost_usd: z.number().nonnegative().nullish(),
});

export const outcomeSchema = z.object({ status: z.string() });

export const messageSchema = z.object({
  role: z.string(),
  content: z.custom((value) => typeof value === 'string' || Array.isArray(value), 'a string or a list of blocks'),
});

export const timingSchema = z.object({
  total_duration_ms: z.number().nullish(),
  model_rounds: z.custom(Array.isArray, 'a list').optional(),
});

export const roundSchema = z.object({
  index: z.int(),
  started_after_ms: z.number().nonnegative(),
  duration_ms: z.number(),
  status: z.string(),
});

/** Version 1 has no times. */
export const toolEntrySchema = z.object({
  id: z.string(),
  name: z.string(),
  is_error: z.boolean().nullish(),
  read_only: z.boolean().nullish(),
  started_after_ms: z.number().nonnegative().nullish(),
  duration_ms: z.number().nullish(),
});

export function toUsage(usage: z.infer<typeof usageSchema>): UsageInput {
  return {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens: usage.cache_read_tokens,
    cacheWriteTokens: usage.cache_creation_tokens,
    costUsd: usage.cost_usd,
  };
}
