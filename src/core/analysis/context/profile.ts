// What filled an agent's context: each piece, times the prompts that held it.
import type { Round } from '../../model/events';
import type { Pricing } from '../cost/pricing';
import { SequentialReader } from '../search/sequential-reader';
import type { Prompt } from './ledger';
import { evenRounding, type ContextPiece, splitGrowth } from './pieces';
import { carriedRates } from './prices';

export interface Carried extends ContextPiece {
  /** The first prompt that held it. */
  prompt: Prompt;
  rounds: number;
  carriedTokens: number;
  usd: number | null;
}

export interface ContextProfile {
  /** In the order of their prompts. Their `carriedTokens` add up to the prompts' tokens. */
  pieces: Carried[];
  unpriced: Round[];
}

export function* profileOf(prompts: readonly Prompt[], pricing: Pricing): Generator<void, ContextProfile> {
  const { read } = new SequentialReader(pricing.trace, null);
  const { rates, unpriced } = carriedRates(prompts, pricing);
  const pieces: Carried[] = [];
  const rounded = evenRounding();
  let start: Carried | undefined;
  for (const prompt of prompts) {
    const { round, opening, rounds, timesSent } = prompt;
    const rate = rates.get(prompt);
    if (opening || !start) {
      const usd = rate ? rate.start * prompt.start : null;
      start = { kind: 'start', event: round, tokens: prompt.start, prompt, rounds: 0, carriedTokens: 0, usd };
      pieces.push(start);
    }
    start.rounds++;
    start.carriedTokens += prompt.start;
    for (const { kind, event, tokens } of splitGrowth(prompt, read)) {
      if (tokens === 0) continue;
      const usd = rate ? rate.growth * tokens : null;
      pieces.push({ kind, event, tokens, prompt, rounds, carriedTokens: rounded(tokens * timesSent), usd });
    }
    yield;
  }
  return { pieces, unpriced };
}
