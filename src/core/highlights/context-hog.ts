import { sizesAreKnown } from '../analysis/context/ledger';
import { type ContextPiece, splitGrowth, tokensIn } from '../analysis/context/pieces';
import { formatShare, plural } from '../display/units';
import type { Evidence } from './evidence';
import { type Highlight, RANK } from './highlight';

const MIN_SHARE = 0.15;
/** In a short run any file that was read is a large share. */
const MIN_ADDED_TOKENS = 8000;
const MIN_CARRIED_TOKENS = 50_000;

function nounOf({ kind, event }: ContextPiece, evidence: Evidence): string {
  if (event.kind === 'call') return `${evidence.quote(event.name)} ${kind === 'result' ? 'result' : 'call'}`;
  return kind === 'reasoning' ? 'stretch of reasoning' : kind === 'other' ? 'injected text' : kind;
}

export const contextHog: Highlight = {
  kind: 'context-hog',
  needsOneRun: true,
  *find(evidence) {
    if (!sizesAreKnown(evidence.trace)) return;
    const prompts = evidence.ledgers.flatMap((ledger) => ledger.prompts);
    const total = tokensIn(prompts);
    const least = Math.max(MIN_CARRIED_TOKENS, total * MIN_SHARE);
    for (const prompt of prompts) {
      const { growth, timesSent, rounds } = prompt;
      const isHog = (tokens: number): boolean => tokens >= MIN_ADDED_TOKENS && tokens * timesSent >= least;
      // No piece is larger than its prompt's growth, so most texts are never read.
      for (const piece of isHog(growth) ? splitGrowth(prompt) : []) {
        if (piece.event.kind === 'round' || !isHog(piece.tokens)) continue;
        const share = (piece.tokens * timesSent) / total;
        const how = `≈${plural(piece.tokens, 'token')}, carried for ${plural(rounds, 'round')}`;
        const text = `One ${nounOf(piece, evidence)} made up ≈${formatShare(share)} of all input (${how})`;
        yield { text, event: piece.event, rank: RANK.medium + share / 2 };
      }
    }
  },
};
