import * as z from 'zod';
import { tokens } from '../shared/validate';

export const messageSchema = z.object({ type: z.string() });

export const callSchema = z.object({ id: z.string(), name: z.string() });

export const tokensSchema = z.object({
  input: tokens,
  output: tokens,
  cached: tokens,
  thoughts: tokens,
  tool: tokens,
  total: tokens,
});
