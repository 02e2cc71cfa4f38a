import type { Trace } from '../../model/trace';
import type { PlacedSpan, SpanKind } from './spans';
import { lengthWithin, type Stretch, unite } from './stretches';

/** Each moment of the run belongs to one part. Null where the trace can't tell. */
export interface Breakdown {
  totalMs: number;
  modelMs: number | null;
  toolsMs: number | null;
  waitingMs: number | null;
  unaccountedMs: number;
}

export function waitsOf({ waits, firstAt }: Trace): Stretch[] {
  return unite(waits.map(({ from, to }) => ({ fromMs: from - (firstAt ?? 0), toMs: to - (firstAt ?? 0) })));
}

/**
 * Gives each moment to the first that claims it: a tool, a model, a call that waits for its sub-agent, the person.
 * Tools come before models because several formats let a round run on until its calls have ended.
 */
export function breakdownOf(trace: Trace, spans: readonly PlacedSpan[]): Breakdown {
  const totalMs = Math.max(trace.duration?.ms ?? 0, trace.offsetOf(trace.lastAt) ?? 0);
  let claimed: Stretch[] = [];
  let claimedMs = 0;
  function claim(stretches: readonly Stretch[]): number {
    const before = claimedMs;
    claimed = unite(claimed.concat(stretches));
    claimedMs = lengthWithin(claimed, { fromMs: 0, toMs: totalMs });
    return claimedMs - before;
  }
  const timed = (kind: SpanKind): PlacedSpan[] =>
    spans.filter((span) => span.kind === kind && span.event.durationMs !== null);

  const [calls, rounds, agents] = [timed('call'), timed('round'), timed('agent')];
  const callsMs = claim(calls);
  const modelMs = claim(rounds);
  const agentsMs = claim(agents);
  const waitingMs = claim(waitsOf(trace));
  return {
    totalMs,
    modelMs: rounds.length > 0 ? modelMs : null,
    toolsMs: calls.length + agents.length > 0 || trace.calls.length === 0 ? callsMs + agentsMs : null,
    waitingMs: waitingMs > 0 || spans.some(({ kind }) => kind === 'prompt') ? waitingMs : null,
    unaccountedMs: Math.max(0, totalMs - claimedMs),
  };
}
