import * as z from 'zod';
import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import type { Node } from '../../source/node';
import { amountOf, tokens, validate } from '../shared/validate';

const cost = z.object({ total: z.number().nullish() }).nullish();
const usageSchema = z.object({ input: tokens, output: tokens, cacheRead: tokens, cacheWrite: tokens, cost });

/** Counts the `usage` of a response, or without a round, of a summary, a tool or an entry of its own. */
export function readUsage(builder: Builder, holder: Node, round?: Round): void {
  const node = holder.at('usage');
  if (!node.exists) return;
  const isValid = validate(builder, node, usageSchema, 'usage', round) !== undefined;
  const parts = ['input', 'output', 'cacheRead', 'cacheWrite'].map((key) => amountOf(node.at(key)));
  const [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens] = parts;
  const usage = {
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    costUsd: amountOf(node.at('cost', 'total')),
  };
  if (!round) {
    builder.addUsage(usage);
    builder.trace.usageNotes.add('Requests outside the rounds, such as for summaries or by tools, are included.');
    return;
  }
  builder.setUsage(round, usage);
  const total = node.at('totalTokens');
  const sum = parts.reduce<number>((sofar, part) => sofar + (part ?? 0), 0);
  // A response that broke off may have parts and no total. Outside Anthropic's API, the total is the provider's,
  // and may hold reasoning that the output doesn't.
  const mayExceed = (holder.at('api').string ?? 'anthropic-messages') !== 'anthropic-messages';
  if (isValid && total.number) builder.claimTotal(total, { what: 'tokens', sum, mayExceed });
}
