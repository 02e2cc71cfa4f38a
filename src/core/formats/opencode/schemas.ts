import * as z from 'zod';
import { tokens } from '../shared/validate';

export const messageSchema = z.object({ info: z.object({ role: z.string() }), parts: z.array(z.unknown()) });

export const toolSchema = z.object({ callID: z.string(), tool: z.string(), state: z.object({ status: z.string() }) });

export const spendSchema = z.object({
  cost: z.number().nullish(),
  tokens: z
    .object({
      total: tokens,
      input: tokens,
      output: tokens,
      reasoning: tokens,
      cache: z.object({ read: tokens, write: tokens }).nullish(),
    })
    .nullish(),
});
