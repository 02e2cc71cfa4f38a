// Usage by round, for the charts.
import { spendOf } from '../../analysis/cost/spend';
import { freshTokens, type ContextPoint, contextPoints, promptTokens } from '../../analysis/usage/context';
import { oneLine } from '../../display/text';
import { formatCount } from '../../display/units';
import type { Round } from '../../model/events';
import type { Trace } from '../../model/trace';
import { missMark } from '../context/misses';
import type { Inspection } from '../inspection';
import { labelOf } from '../lines';
import type { UsageSeriesParams } from '../params';
import type { AgentChoice, Column, UsageSeries } from './types';

function roundsOf(trace: Trace, agent: AgentChoice): Round[] {
  if (agent === 'all') return trace.rounds;
  const thread = agent === 'main' ? trace.main : trace.events[agent]?.thread;
  return trace.rounds.filter((round) => round.thread === thread);
}

function columnOf(
  inspection: Inspection,
  first: ContextPoint,
  points: readonly ContextPoint[],
  number: number,
): Column {
  const { pricing } = inspection;
  const rounds = points.map(({ round }) => round);
  const spend = spendOf(rounds.map((round) => pricing.ofRound(round)));
  const reporting = rounds.filter(({ usage }) => usage).length;
  // A search has its price even where its round's tokens were not recorded.
  const charged = rounds.filter(({ usage, webSearches }) => usage ?? webSearches).length;
  const mean = (sum: number | null): number | null => (sum === null ? null : sum / charged);
  const tokens = (sum: number | null): number | null => (sum === null ? null : Math.round(sum / reporting));
  const size = ({ context, round }: ContextPoint): number => context ?? round.usage?.inputTokens ?? -1;
  const { round } = points.reduce((largest, point) => (size(point) > size(largest) ? point : largest));
  const { cacheAccounting } = pricing.trace.traits;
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
    contextTokens: round.extra?.sumsRequests ? null : tokens(promptTokens(spend, cacheAccounting)),
    costUsd: mean(spend.costUsd),
    estimatedUsd: mean(spend.estimatedUsd),
    lacksCost: spend.lacksCost,
    compaction: points.find(({ compaction }) => compaction !== undefined)?.compaction,
    cacheMiss: missMark(inspection, rounds),
  };
}

export function usageSeries(inspection: Inspection, asked: UsageSeriesParams): UsageSeries {
  const { trace, pricing } = inspection;
  const choices: AgentChoice[] = [asked.agent, 'main'];
  const agent = choices.find((choice) => roundsOf(trace, choice).some(({ usage }) => usage)) ?? 'all';
  const rounds = roundsOf(trace, agent);
  const { points, lastCompaction } = contextPoints(trace, rounds);

  const roundsPerColumn = Math.max(1, Math.ceil(points.length / asked.columns));
  const columns: Column[] = [];
  for (let start = 0, first; (first = points[start]); start += roundsPerColumn)
    columns.push(columnOf(inspection, first, points.slice(start, start + roundsPerColumn), start + 1));

  const peak = points.reduce((most, { context }) => Math.max(most, context ?? -1), -1);
  return {
    agent,
    rounds: points.length,
    roundsPerColumn,
    columns,
    peakContextTokens: peak < 0 ? null : peak,
    total: spendOf(rounds.map((round) => pricing.ofRound(round))),
    lastCompaction,
  };
}
