import * as z from 'zod';
import { tokens } from '../shared/validate';

export const deltaSchema = z.object({ delta: z.string() });
export const callSchema = z.object({ tool_call_id: z.string(), tool_name: z.string() });
export const resultSchema = z.object({ tool_call_id: z.string(), result: z.object({}) });
export const usageSchema = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  prompt_cache_hit_tokens: tokens,
  prompt_cache_write_tokens: tokens,
});
export const requestsSchema = z.object({ model_requests: z.int().nonnegative() });
export const workspaceSchema = z.object({ workspace_after: z.object({}) });
