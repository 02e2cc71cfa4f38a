import * as z from 'zod';
import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import { addKnown, addUsage, usageOf } from '../../model/usage';
import type { Usage } from '../../model/values';
import type { Node } from '../../source/node';
import { amountOf, tokens, validate } from '../shared/validate';

const cache = z.object({ read: tokens, write: tokens }).nullish();
const spendSchema = z.object({
  cost: z.number().nullish(),
  tokens: z.object({ total: tokens, input: tokens, output: tokens, reasoning: tokens, cache }).nullish(),
});

/** From 1.3.16, `output` no longer includes reasoning. */
export function countsReasoningApart(version: string | undefined): boolean {
  return /^\d/.test(version ?? '') && (version ?? '').localeCompare('1.3.16', 'en', { numeric: true }) >= 0;
}

/** The total is the provider's own, so reasoning and either cache count may be inside it or not. */
function checkTotal(builder: Builder, total: Node, usage: Usage, reasoning: number): void {
  const base = (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0);
  const [read, written] = [usage.cacheReadTokens ?? 0, usage.cacheWriteTokens ?? 0];
  const sums = [0, read, written, read + written].flatMap((cached) =>
    [0, reasoning, -reasoning].map((more) => base + cached + more),
  );
  const sum = sums.find((each) => each === total.number) ?? base + read + written;
  // Reasoning that the provider doesn't itemise shows only in the total.
  builder.claimTotal(total, { what: 'tokens', sum, mayExceed: reasoning === 0 });
}

/** The `tokens` and `cost` of a message, a step or a session. */
export function spendOf(builder: Builder, node: Node, isApartByVersion: boolean): Usage {
  const isValid = validate(builder, node, spendSchema, 'message') !== undefined;
  const count = (...keys: string[]): number | null => amountOf(node.at('tokens', ...keys));
  const usage = usageOf({
    inputTokens: count('input'),
    outputTokens: count('output'),
    cacheReadTokens: count('cache', 'read'),
    cacheWriteTokens: count('cache', 'write'),
    // Zero is what OpenCode writes where it knows no price.
    costUsd: amountOf(node.at('cost')) || null,
  });
  const [total, reasoning] = [count('total'), count('reasoning')];
  const parts = [usage.inputTokens, usage.outputTokens, usage.cacheReadTokens, usage.cacheWriteTokens];
  const sum = parts.reduce(addKnown) ?? 0;
  // The version is the one that began the session; a total tells of the one that wrote this message.
  const isApart = total === sum + (reasoning ?? 0) || (total !== sum && isApartByVersion);
  if (isApart) usage.outputTokens = addKnown(usage.outputTokens, reasoning);
  if (isValid && total) checkTotal(builder, node.at('tokens', 'total'), usage, reasoning ?? 0);
  return usage;
}

/** A `step-finish` repeats its message's tokens; a message of several steps keeps only those of its last. */
export function readUsage(builder: Builder, round: Round, info: Node, parts: Node[], isApartByVersion: boolean): void {
  const steps = parts.filter((part) => part.at('type').value === 'step-finish');
  const total = usageOf();
  for (const node of steps.length > 1 ? steps : [info]) addUsage(total, spendOf(builder, node, isApartByVersion));
  builder.setUsage(round, total);
}
