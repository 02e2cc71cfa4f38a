import type { UsageInput } from '../../model/usage';
import type { Node } from '../../source/node';
import { amountOf } from './validate';

/** What a format calls each count. */
type TokenKeys = Record<'input' | 'output' | 'cacheRead' | 'cacheWrite', string>;

export function tokenCountsAt(holder: Node, keys: TokenKeys): UsageInput {
  return {
    inputTokens: amountOf(holder.at(keys.input)),
    outputTokens: amountOf(holder.at(keys.output)),
    cacheReadTokens: amountOf(holder.at(keys.cacheRead)),
    cacheWriteTokens: amountOf(holder.at(keys.cacheWrite)),
  };
}
