import * as z from 'zod';
import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import type { UsageInput } from '../../model/usage';
import type { Node } from '../../source/node';
import { tokens, validate } from '../shared/validate';

export const LATEST_VERSION = 2;
export const versionSchema = z.int().positive();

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

export const USAGE = [
  { field: 'inputTokens', key: 'input_tokens', what: 'input tokens' },
  { field: 'outputTokens', key: 'output_tokens', what: 'output tokens' },
  { field: 'cacheReadTokens', key: 'cache_read_tokens', what: 'cache-read tokens' },
  { field: 'cacheWriteTokens', key: 'cache_creation_tokens', what: 'cache-write tokens' },
  { field: 'costUsd', key: 'cost_usd', what: 'cost' },
] as const;

const usageSchema = z.object(Object.fromEntries(USAGE.map(({ key }) => [key, tokens]))).nullish();

export function usageIn(builder: Builder, node: Node, round?: Round): UsageInput | null {
  const usage = validate(builder, node, usageSchema, 'usage', round);
  return usage ? Object.fromEntries(USAGE.map(({ field, key }) => [field, usage[key]])) : null;
}
