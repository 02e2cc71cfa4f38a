// How large each prompt was.
import type { Round, Thread } from '../../model/events';
import { eachEvent } from '../../model/placement';
import type { Trace } from '../../model/trace';
import { addKnown } from '../../model/usage';
import type { CacheAccounting, EventId, Usage } from '../../model/values';

/** Input with its cached part. Null where the format doesn't say whether that part is already in it. */
export function promptTokens(usage: Usage, accounting: CacheAccounting): number | null {
  const cached = addKnown(usage.cacheReadTokens, usage.cacheWriteTokens);
  if (usage.inputTokens === null || accounting === 'included' || !cached) return usage.inputTokens;
  return accounting === 'separate' ? usage.inputTokens + cached : null;
}

/** Input without its cached part. Null where the format doesn't say whether that part is in it. */
export function freshTokens(usage: Usage, accounting: CacheAccounting): number | null {
  const cached = (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0);
  if (usage.inputTokens === null || accounting === 'separate' || cached === 0) return usage.inputTokens;
  return accounting === 'included' ? Math.max(0, usage.inputTokens - cached) : null;
}

/** The size of the round's prompt. Null for a round that stands for several requests. */
export function contextOf({ traits }: Trace, { usage, extra }: Round): number | null {
  return usage && !extra?.sumsRequests ? promptTokens(usage, traits.cacheAccounting) : null;
}

export interface ContextPoint {
  round: Round;
  context: number | null;
  /** The first compaction since the round before. */
  compaction?: EventId;
}

/** Each round with what happened to its conversation's context since the round before. */
export function contextPoints(
  trace: Trace,
  rounds: readonly Round[],
): { points: ContextPoint[]; lastCompaction: EventId | null } {
  const compactions = new Map<Thread, EventId | undefined>(rounds.map(({ thread }) => [thread, undefined]));
  const points: ContextPoint[] = [];
  for (const event of eachEvent(trace)) {
    const { id, thread, extra } = event;
    if (!compactions.has(thread)) continue;
    if (extra?.marker === 'compaction') compactions.set(thread, compactions.get(thread) ?? id);
    if (event.kind !== 'round') continue;
    points.push({ round: event, context: contextOf(trace, event), compaction: compactions.get(thread) });
    compactions.set(thread, undefined);
  }
  return { points, lastCompaction: [...compactions.values()].find((id) => id !== undefined) ?? null };
}
