import { slowestToolMs, toolMsOf } from '../../analysis/time/waits';
import { spaced } from '../../display/text';
import { formatDuration, plural } from '../../display/units';
import type { TraceEvent } from '../../model/events';
import type { RuleContext } from '../rule';
import { nameOf, tokenOf } from '../support/calls';
import type { Budget } from './declarations';
import { estimatedCost, type Measure, MEASURES, TOLERANCE } from './measures';
import { atTheEnd, held, type Outcome, undecided, violated } from './outcome';

/** An amount and its limit in words, which differ if the numbers do. */
function wordsFor(
  { show, showExactly = show }: Pick<Measure, 'show' | 'showExactly'>,
  amount: number,
  limit: number,
): [string, string] {
  const chosen = amount !== limit && show(amount) === show(limit) ? showExactly : show;
  return [chosen(amount), chosen(limit)];
}

export function budgetLabel({ budget, limit, estimate }: Budget): string {
  if (budget === 'max_tool_duration_ms') return `No call takes longer than ${formatDuration(limit)}`;
  if (budget === 'max_duration_ms') return `The run takes at most ${formatDuration(limit)}`;
  return `At most ${MEASURES[budget].show(limit)}${estimate ? ', recorded or estimated' : ''}`;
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
export function budgetJudge({ budget, limit, estimate }: Budget): (context: RuleContext) => Outcome {
  if (budget === 'max_tool_duration_ms') return (context) => judgeCallDurations(context, limit);
  let event: TraceEvent | undefined;
  return (context) => {
    const { trace } = context;
    // An estimate's prices may change while the trace is open.
    if (estimate) event = undefined;
    const measure = estimate ? estimatedCost(trace) : MEASURES[budget];
    const total = measure.total(trace);
    if (typeof total === 'string') return undecided(total);
    const [amount, allowed] = wordsFor(measure, total, limit);
    const { verb = 'used', basis } = measure;
    const used = `The run ${verb} ${basis ? '≈' : ''}${amount}`;
    const explained = (outcome: Outcome): Outcome => ({ ...outcome, reason: spaced(outcome.reason, basis) });
    if (total <= limit + TOLERANCE) {
      if (!measure.isLowerBound?.(trace)) return explained(held(context, used));
      return explained(undecided(basis ? `${used} or more.` : `${used} or more: its log leaves some out.`));
    }
    event ??= measure.crossing(trace, limit);
    const message = `The budget of ${allowed} is crossed here. ${used} ${measure.isPeak ? 'at its peak' : 'in all'}.`;
    const reports = event
      ? [{ ref: event.kind === 'call' ? tokenOf(event) : event.ref, event, message }]
      : atTheEnd(trace, `${used}, over the budget of ${allowed}.`);
    return explained(violated(`${used}.`, reports));
  };
}
