// How large each prompt was, and what the cache did for it.
import { type Round, type Thread } from '../../model/events';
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

/** Providers don't cache much less than this, so a drop from a smaller read is not reported. */
const MIN_CACHED_TOKENS = 1024;
/** A cache read grows with its conversation. Below this share of the one before, the prefix was lost. */
const DROP_SHARE = 0.5;

export interface ContextPoint {
  round: Round;
  context: number | null;
  /** The first compaction since the round before. */
  compaction?: EventId;
  /** Its cache read fell sharply. */
  cacheDrop?: { id: EventId; from: number; to: number };
}

/** Each round with what happened to its conversation's context since the round before. */
export function contextPoints(
  trace: Trace,
  rounds: readonly Round[],
): { points: ContextPoint[]; lastCompaction: EventId | null } {
  const threads = new Map<Thread, { cached: number; compaction?: EventId }>();
  for (const { thread } of rounds) if (!threads.has(thread)) threads.set(thread, { cached: 0 });
  const points: ContextPoint[] = [];
  for (const event of eachEvent(trace)) {
    const state = threads.get(event.thread);
    if (!state) continue;
    // A compaction empties the cache on purpose, and has a mark of its own.
    if (event.extra?.marker === 'compaction')
      threads.set(event.thread, { cached: 0, compaction: state.compaction ?? event.id });
    if (event.kind !== 'round') continue;

    const { usage } = event;
    const context = usage && promptTokens(usage, trace.traits.cacheAccounting);
    const point: ContextPoint = { round: event, context, compaction: state.compaction };
    // A request that failed reports zeros, which say nothing of the cache.
    const read = usage && (usage.inputTokens || usage.cacheReadTokens || context) ? usage.cacheReadTokens : null;
    if (read !== null && state.cached >= MIN_CACHED_TOKENS && read < state.cached * DROP_SHARE)
      point.cacheDrop = { id: event.id, from: state.cached, to: read };
    threads.set(event.thread, { cached: read ?? state.cached });
    points.push(point);
  }
  const pending = [...threads.values()].find(({ compaction }) => compaction !== undefined);
  return { points, lastCompaction: pending?.compaction ?? null };
}
