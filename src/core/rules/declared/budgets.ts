import { slowestToolMs, toolMsOf } from '../../analysis/time/waits';
import { formatCount, formatDuration, plural } from '../../display/units';
import { isCounted, type TraceEvent } from '../../model/events';
import { runTotals } from '../../model/tally';
import type { Trace } from '../../model/trace';
import type { RuleContext } from '../rule';
import { nameOf, tokenOf } from '../support/calls';
import type { BudgetName } from './declarations';
import { atTheEnd, held, inReadingOrder, type Outcome, undecided, violated } from './outcome';

interface Measure {
  verb?: string;
  show: (amount: number) => string;
  /** For an amount that `show` would round to the limit. */
  showExactly?: (amount: number) => string;
  /** A string says why the trace has none. */
  total(trace: Trace): number | string;
  /** Undefined where only the run's total is recorded. */
  crossing(trace: Trace, limit: number): TraceEvent | undefined;
  isLowerBound?(trace: Trace): boolean;
}

/** Costs are sums of decimals in binary. */
const TOLERANCE = 1e-9;

function exactDuration(ms: number): string {
  return ms < 1000 ? `${Number(ms.toFixed(3))} ms` : `${formatCount(Math.round(ms))} ms`;
}

function dollars(usd: number): string {
  return `$${usd.toFixed(6).replace(/0{1,4}$/, '')}`;
}

/** An amount and its limit in words, which differ if the numbers do. */
function wordsFor(
  { show, showExactly = show }: Pick<Measure, 'show' | 'showExactly'>,
  amount: number,
  limit: number,
): [string, string] {
  const chosen = amount !== limit && show(amount) === show(limit) ? showExactly : show;
  return [chosen(amount), chosen(limit)];
}

function spend(field: 'outputTokens' | 'costUsd', show: Measure['show'], absence: string): Measure {
  return {
    show,
    total: (trace) => runTotals(trace).usage[field] ?? absence,
    crossing(trace, limit) {
      let sum = 0;
      return inReadingOrder(trace.rounds).find((round) => (sum += round.usage?.[field] ?? 0) > limit + TOLERANCE);
    },
    isLowerBound: (trace) => runTotals(trace).usageIsLowerBound,
  };
}

const MEASURES: Record<Exclude<BudgetName, 'max_tool_duration_ms'>, Measure> = {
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
  max_cost_usd: { ...spend('costUsd', dollars, 'The trace records no cost.'), verb: 'cost' },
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

export function budgetLabel(budget: BudgetName, limit: number): string {
  if (budget === 'max_tool_duration_ms') return `No call takes longer than ${formatDuration(limit)}`;
  if (budget === 'max_duration_ms') return `The run takes at most ${formatDuration(limit)}`;
  return `At most ${MEASURES[budget].show(limit)}`;
}

function judgeCallDurations(context: RuleContext, limit: number): Outcome {
  const { calls } = context.trace;
  if (calls.length === 0) return held(context, 'There are no tool calls');
  if (!calls.some((call) => toolMsOf(call) !== null)) return undecided('The trace records no durations of calls.');
  const slow = calls.filter((call) => (toolMsOf(call) ?? 0) > limit);
  if (slow.length === 0)
    return held(context, `The slowest timed call took ${formatDuration(slowestToolMs(context.trace))}`);
  const reports = slow.map((call) => {
    const caveat = call.basis === 'elapsed' ? ' That may include a wait for approval.' : '';
    const [taken, allowed] = wordsFor(MEASURES.max_duration_ms, call.durationMs ?? 0, limit);
    const message = `${nameOf(call)} took ${taken}, over the budget of ${allowed}.${caveat}`;
    return { ref: call.extra?.durationRef ?? tokenOf(call), event: call, message };
  });
  return violated(`${plural(slow.length, 'call')} took longer.`, reports);
}

/** The judge remembers the event that crossed the budget, which no later record can change. */
export function budgetJudge(budget: BudgetName, limit: number): (context: RuleContext) => Outcome {
  if (budget === 'max_tool_duration_ms') return (context) => judgeCallDurations(context, limit);
  const measure = MEASURES[budget];
  let event: TraceEvent | undefined;
  return (context) => {
    const { trace } = context;
    const total = measure.total(trace);
    if (typeof total === 'string') return undecided(total);
    const [amount, allowed] = wordsFor(measure, total, limit);
    const used = `The run ${measure.verb ?? 'used'} ${amount}`;
    if (total <= limit + TOLERANCE) {
      return measure.isLowerBound?.(trace)
        ? undecided(`${used} or more: its log leaves some out.`)
        : held(context, used);
    }
    event ??= measure.crossing(trace, limit);
    if (!event) return violated(`${used}.`, atTheEnd(trace, `${used}, over the budget of ${allowed}.`));
    const message = `The budget of ${allowed} is crossed here. ${used} in all.`;
    return violated(`${used}.`, [{ ref: event.kind === 'call' ? tokenOf(event) : event.ref, event, message }]);
  };
}
