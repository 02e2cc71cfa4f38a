import * as z from 'zod';
import { tokens } from '../shared/validate';

const amount = z.number().nonnegative().nullish();

export const resultSchema = z.object({
  total_cost_usd: amount,
  duration_ms: amount,
  modelUsage: z
    .record(
      z.string(),
      z.object({
        inputTokens: tokens,
        outputTokens: tokens,
        cacheReadInputTokens: tokens,
        cacheCreationInputTokens: tokens,
        costUSD: amount,
      }),
    )
    .nullish(),
});
