// Usage by round, for the charts.
import { oneLine } from '../../display/text';
import { formatCount } from '../../display/units';
import type { Round } from '../../model/events';
import { eachEvent } from '../../model/placement';
import type { Thread } from '../../model/thread';
import type { Trace } from '../../model/trace';
import type { EventId } from '../../model/values';
import { labelOf } from '../lines';
import { promptTokens } from '../summary';
import { freshTokens, type PriceList } from './prices';
import { spendOf } from './spend';
import type { AgentChoice, Column, UsageSeries } from './views';

/** Providers don't cache much less than this, so a smaller read says nothing by falling. */
const MIN_CACHED_TOKENS = 1024;
/** A cache read grows with its conversation. Below this share of the one before, the prefix was lost. */
const DROP_SHARE = 0.5;

interface Point extends Pick<Column, 'compaction' | 'cacheDrop'> {
  round: Round;
  context: number | null;
}

function roundsOf(trace: Trace, agent: AgentChoice): Round[] {
  if (agent === 'all') return trace.rounds;
  const thread = agent === 'main' ? trace.main : trace.events[agent]?.thread;
  return trace.rounds.filter((round) => round.thread === thread);
}

/** Each round with what happened to its conversation's context since the round before. */
function pointsOf(trace: Trace, rounds: readonly Round[]): { points: Point[]; lastCompaction: EventId | null } {
  const threads = new Map<Thread, { cached: number; compaction?: EventId }>();
  for (const { thread } of rounds) if (!threads.has(thread)) threads.set(thread, { cached: 0 });
  const points: Point[] = [];
  for (const event of eachEvent(trace)) {
    const state = threads.get(event.thread);
    if (!state) continue;
    // A compaction empties the cache on purpose, and has a mark of its own.
    if (event.extra?.marker === 'compaction')
      threads.set(event.thread, { cached: 0, compaction: state.compaction ?? event.id });
    if (event.kind !== 'round') continue;

    const { usage } = event;
    const context = usage && promptTokens(usage, trace.traits.cacheAccounting);
    const point: Point = { round: event, context, compaction: state.compaction };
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

function columnOf(trace: Trace, prices: PriceList, first: Point, points: readonly Point[], number: number): Column {
  const rounds = points.map(({ round }) => round);
  const spend = spendOf(rounds, prices);
  const reporting = rounds.filter(({ usage }) => usage).length;
  const mean = (sum: number | null): number | null => (sum === null ? null : sum / reporting);
  const tokens = (sum: number | null): number | null => (sum === null ? null : Math.round(sum / reporting));
  const size = ({ context, round }: Point): number => context ?? round.usage?.inputTokens ?? -1;
  const { round } = points.reduce((largest, point) => (size(point) > size(largest) ? point : largest));
  const { cacheAccounting } = trace.traits;
  return {
    id: round.id,
    firstId: first.round.id,
    lastId: rounds.at(-1)?.id ?? round.id,
    label:
      points.length > 1
        ? `Rounds ${formatCount(number)}–${formatCount(number + points.length - 1)}`
        : labelOf(round) + (round.thread.parent ? ` of ${oneLine(round.thread.name, 40)}` : ''),
    number,
    rounds: points.length,
    inputTokens: tokens(spend.inputTokens),
    outputTokens: tokens(spend.outputTokens),
    cacheReadTokens: tokens(spend.cacheReadTokens),
    cacheWriteTokens: tokens(spend.cacheWriteTokens),
    freshTokens: tokens(freshTokens(spend, cacheAccounting)),
    contextTokens: tokens(promptTokens(spend, cacheAccounting)),
    costUsd: mean(spend.costUsd),
    estimatedUsd: mean(spend.estimatedUsd),
    compaction: points.find(({ compaction }) => compaction !== undefined)?.compaction,
    cacheDrop: points.find(({ cacheDrop }) => cacheDrop)?.cacheDrop,
  };
}

export function seriesOf(trace: Trace, prices: PriceList, asked: AgentChoice, maxColumns: number): UsageSeries {
  const choices: AgentChoice[] = [asked, 'main'];
  const agent = choices.find((choice) => roundsOf(trace, choice).some(({ usage }) => usage)) ?? 'all';
  const rounds = roundsOf(trace, agent);
  const { points, lastCompaction } = pointsOf(trace, rounds);

  const roundsPerColumn = Math.max(1, Math.ceil(points.length / maxColumns));
  const columns: Column[] = [];
  for (let start = 0, first; (first = points[start]); start += roundsPerColumn)
    columns.push(columnOf(trace, prices, first, points.slice(start, start + roundsPerColumn), start + 1));

  const peak = points.reduce((most, { context }) => Math.max(most, context ?? -1), -1);
  return {
    agent,
    rounds: points.length,
    roundsPerColumn,
    columns,
    peakContextTokens: peak < 0 ? null : peak,
    total: spendOf(rounds, prices),
    lastCompaction,
  };
}
