import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import { addKnown, addUsage, usageOf } from '../../model/usage';
import type { Usage } from '../../model/values';
import type { Node } from '../../source/node';
import { validate } from '../shared/validate';
import { spendSchema } from './schemas';

/** From 1.3.16, `output` no longer includes reasoning. */
export function countsReasoningApart(version: string | undefined): boolean {
  return /^\d/.test(version ?? '') && (version ?? '').localeCompare('1.3.16', 'en', { numeric: true }) >= 0;
}

function spendOf(builder: Builder, node: Node, isApartByVersion: boolean): Usage | null {
  const spend = validate(builder, node, spendSchema, 'message');
  if (!spend) return null;
  const { total, input, output = null, reasoning = null, cache } = spend.tokens ?? {};
  const sum = (input ?? 0) + (output ?? 0) + (cache?.read ?? 0) + (cache?.write ?? 0);
  // The version is the one that began the session; a total tells of the one that wrote this message.
  const isApart = total === sum + (reasoning ?? 0) || (total !== sum && isApartByVersion);
  return usageOf({
    inputTokens: input,
    outputTokens: isApart ? addKnown(output, reasoning) : output,
    cacheReadTokens: cache?.read,
    cacheWriteTokens: cache?.write,
    // Zero is what OpenCode writes where it knows no price.
    costUsd: spend.cost === 0 ? null : spend.cost,
  });
}

/** A `step-finish` repeats its message's tokens; a message of several steps keeps only those of its last. */
export function readUsage(builder: Builder, round: Round, info: Node, parts: Node[], isApartByVersion: boolean): void {
  const steps = parts.filter((part) => part.at('type').value === 'step-finish');
  const total = usageOf();
  for (const node of steps.length > 1 ? steps : [info]) addUsage(total, spendOf(builder, node, isApartByVersion));
  builder.setUsage(round, total);
}
