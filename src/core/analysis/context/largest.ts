import type { TraceEvent } from '../../model/events';
import type { Trace } from '../../model/trace';
import { runAtOnce } from '../../slices';
import { drawUpLedgers } from './ledger';
import { type ContextPiece, sizedPieces, splitGrowth } from './pieces';

/**
 * The largest additions to the context as it stood at `event`, largest first. What came after the last recorded
 * prompt, which is what makes one too long, is estimated from its size alone.
 */
export function largestAdditions(trace: Trace, event: TraceEvent, count: number): ContextPiece[] {
  // Rules ask this while the trace grows, before there is an inspection whose ledgers it could share.
  const { prompts = [], pending = [] } = runAtOnce(drawUpLedgers(trace)).get(event.thread) ?? {};
  const sent = prompts.filter(({ round }) => round.id < event.id);
  const since = (prompts[sent.length]?.events ?? pending).filter(({ id }) => id < event.id);
  const compactedAt = since.findLastIndex(({ extra }) => extra?.marker === 'compaction');
  const held = compactedAt < 0 ? sent.slice(sent.findLastIndex(({ opening }) => opening)) : [];

  const top = (pieces: ContextPiece[]): ContextPiece[] => pieces.sort((a, b) => b.tokens - a.tokens).slice(0, count);
  const unmeasured = [...(held[0]?.opening === 'first' ? held[0].events : []), ...since.slice(compactedAt + 1)];
  let largest = top(sizedPieces(unmeasured).map((piece) => ({ ...piece, tokens: Math.round(piece.tokens) })));
  for (const prompt of held.sort((a, b) => b.growth - a.growth)) {
    // No piece is larger than its prompt's growth, so most texts are never read.
    if (prompt.growth <= (largest[count - 1]?.tokens ?? 0)) break;
    largest = top([...largest, ...splitGrowth(prompt).filter(({ event: { kind } }) => kind !== 'round')]);
  }
  return largest;
}
