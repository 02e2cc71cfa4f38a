// What each budget measures.
import { Pricing } from '../../analysis/cost/pricing';
import { runCost } from '../../analysis/cost/run-cost';
import { contextOf } from '../../analysis/usage/context';
import { formatCost, formatCount, formatDuration, plural } from '../../display/units';
import { type Call, isCounted, type Round, type TraceEvent } from '../../model/events';
import { runTotals } from '../../model/tally';
import type { Trace } from '../../model/trace';
import { isFailure } from '../../model/values';
import type { BudgetName } from './declarations';
import { inReadingOrder } from './outcome';

export interface Measure {
  verb?: string;
  /** The amount is the largest of the rounds', not their sum. */
  isPeak?: boolean;
  show: (amount: number) => string;
  /** For an amount that `show` would round to the limit. */
  showExactly?: (amount: number) => string;
  /** A string says why the trace has none. */
  total(trace: Trace): number | string;
  /** Undefined where only the run's total is recorded. */
  crossing(trace: Trace, limit: number): TraceEvent | undefined;
  isLowerBound?(trace: Trace): boolean;
  /** Set for an amount that is an estimate: what it rests on. */
  basis?: string;
}

/** Costs are sums of decimals in binary. */
export const TOLERANCE = 1e-9;

function exactDuration(ms: number): string {
  return ms < 1000 ? `${Number(ms.toFixed(3))} ms` : `${formatCount(Math.round(ms))} ms`;
}

function dollars(usd: number): string {
  return `$${usd.toFixed(6).replace(/0{1,4}$/, '')}`;
}

function roundPassing(
  { rounds }: Trace,
  limit: number,
  amountOf: (round: Round) => number | null | undefined,
): Round | undefined {
  let sum = 0;
  return inReadingOrder(rounds).find((round) => (sum += amountOf(round) ?? 0) > limit + TOLERANCE);
}

function failedCalls({ calls }: Trace): Call[] {
  return calls.filter((call) => isCounted(call) && isFailure(call.status));
}

/** A call whose outcome is not recorded may have failed. */
function lacksOutcome(call: Call): boolean {
  return isCounted(call) && call.status === 'unknown';
}

function spend(field: 'outputTokens' | 'costUsd', show: Measure['show'], absence: string): Measure {
  return {
    show,
    total: (trace) => runTotals(trace).usage[field] ?? absence,
    crossing: (trace, limit) => roundPassing(trace, limit, ({ usage }) => usage?.[field]),
    isLowerBound(trace) {
      const { usageIsLowerBound, lacksOutput } = runTotals(trace);
      return usageIsLowerBound || (field === 'outputTokens' && lacksOutput);
    },
  };
}

export const MEASURES: Record<Exclude<BudgetName, 'max_tool_duration_ms'>, Measure> = {
  max_model_requests: {
    show: (count) => plural(count, 'model request'),
    total: ({ rounds }) => rounds.length || 'The trace records no model requests.',
    crossing: ({ rounds }, limit) => inReadingOrder(rounds)[limit],
    isLowerBound: (trace) => runTotals(trace).countsAreLowerBound,
  },
  max_tool_calls: {
    show: (count) => plural(count, 'tool call'),
    total: ({ calls }) => calls.filter(isCounted).length,
    crossing: ({ calls }, limit) => inReadingOrder(calls.filter(isCounted))[limit],
    isLowerBound: (trace) => runTotals(trace).countsAreLowerBound,
  },
  max_output_tokens: spend(
    'outputTokens',
    (count) => plural(count, 'output token'),
    'The trace records no output tokens.',
  ),
  max_failed_calls: {
    verb: 'had',
    show: (count) => plural(count, 'failed call'),
    total: (trace) => failedCalls(trace).length,
    crossing: (trace, limit) => inReadingOrder(failedCalls(trace))[limit],
    isLowerBound: (trace) => runTotals(trace).countsAreLowerBound || trace.calls.some(lacksOutcome),
  },
  max_context_tokens: {
    verb: 'reached',
    isPeak: true,
    show: (count) => `${plural(count, 'token')} of context`,
    total: (trace) =>
      trace.rounds.reduce((most, round) => Math.max(most, contextOf(trace, round) ?? 0), 0) ||
      'The trace does not record the size of any request.',
    crossing: (trace, limit) => inReadingOrder(trace.rounds).find((round) => (contextOf(trace, round) ?? 0) > limit),
    isLowerBound: (trace) =>
      runTotals(trace).countsAreLowerBound ||
      trace.rounds.some((round) => round.status === 'completed' && contextOf(trace, round) === null),
  },
  max_cost_usd: {
    ...spend('costUsd', dollars, 'The trace records no cost. Add "estimate": true to judge an estimate.'),
    verb: 'cost',
  },
  max_duration_ms: {
    verb: 'took',
    show: formatDuration,
    showExactly: exactDuration,
    total: ({ duration }) => duration?.ms ?? 'The trace does not record how long the run took.',
    crossing: (trace, limit) =>
      trace.events.find(({ kind, at, durationMs }) => {
        const start = kind === 'note' || kind === 'fold' ? null : trace.offsetOf(at);
        return start !== null && start + (durationMs ?? 0) > limit;
      }),
  },
};

/** The cost as every view shows it, for the trace as it stands. */
export function estimatedCost(trace: Trace): Measure {
  const pricing = new Pricing(trace);
  const { usd, isEstimate, isLowerBound, notes } = runCost(pricing);
  return {
    verb: 'cost',
    // Six decimals would suggest that an estimate is exact.
    show: (amount) => (isEstimate && amount === usd ? formatCost(amount) : dollars(amount)),
    showExactly: dollars,
    basis: isEstimate ? notes.join(' ') : undefined,
    total: () => usd ?? `There is no estimate. ${notes.join(' ')}`,
    crossing(_, limit) {
      const costs = new Map(
        pricing.charges.map(({ round, usage, estimate, isRecorded }) => [
          round,
          isRecorded ? usage.costUsd : estimate.usd,
        ]),
      );
      return roundPassing(trace, limit, (round) => costs.get(round));
    },
    isLowerBound: () => isLowerBound,
  };
}
