import { groupBy } from '../../lists';
import type { Trace } from '../../model/trace';
import type { PlacedSpan, SpanKind } from './spans';
import { lengthWithin, type Stretch, unite } from './stretches';
import { isWait, waitsOf } from './waits';

/** Each moment of the run belongs to one part. Null where the trace can't tell. */
export interface Breakdown {
  totalMs: number;
  modelMs: number | null;
  toolsMs: number | null;
  compactionMs: number | null;
  waitingMs: number | null;
  unaccountedMs: number;
}

/**
 * Gives each moment to the first that claims it: a call that waits for the person, a tool, a compaction, a model, a
 * call that waits for its sub-agent, the wait for a prompt. Calls come before models because several formats let a round
 * run on until its calls have ended, and a wait comes first because it holds up the calls that were asked for with it.
 */
export function breakdownOf(trace: Trace, spans: readonly PlacedSpan[]): Breakdown {
  const totalMs = Math.max(trace.duration?.ms ?? 0, trace.offsetOf(trace.lastAt) ?? 0);
  let claimed: Stretch[] = [];
  let claimedMs = 0;
  function claim(stretches: readonly Stretch[]): number {
    if (stretches.length === 0) return 0;
    const before = claimedMs;
    claimed = unite(claimed.concat(stretches));
    claimedMs = lengthWithin(claimed, { fromMs: 0, toMs: totalMs });
    return claimedMs - before;
  }
  const byKind = groupBy(spans, ({ kind, event }) => event.durationMs !== null && kind);
  const timed = (kind: SpanKind): PlacedSpan[] => byKind.get(kind) ?? [];

  const [calls, compactions, rounds, agents] = [timed('call'), timed('compaction'), timed('round'), timed('agent')];
  const askingMs = claim(timed('wait'));
  const callsMs = claim(calls);
  const compactionMs = claim(compactions);
  const modelMs = claim(rounds);
  const agentsMs = claim(agents);
  const waitingMs = askingMs + claim(waitsOf(trace));
  return {
    totalMs,
    modelMs: rounds.length > 0 ? modelMs : null,
    toolsMs: calls.length + agents.length > 0 || trace.calls.every(isWait) ? callsMs + agentsMs : null,
    compactionMs: compactions.length > 0 ? compactionMs : null,
    waitingMs: waitingMs > 0 || spans.some(({ kind }) => kind === 'prompt') ? waitingMs : null,
    unaccountedMs: Math.max(0, totalMs - claimedMs),
  };
}
