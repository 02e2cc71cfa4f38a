import type { TraceStatus } from '../../model/values';
import type { RuleContext } from '../rule';
import { atTheEnd, held, isRunning, type Outcome, undecided, unlessDamaged, violated } from './outcome';

export function finalStatusLabel(allowed: readonly TraceStatus[]): string {
  return `The run ends as ${allowed.join(' or ')}`;
}

export function judgeFinalStatus(context: RuleContext, allowed: readonly TraceStatus[]): Outcome {
  const { trace } = context;
  const { status } = trace.main;
  if (status === 'unknown') return undecided('The trace does not record how the run ended.');
  if (isRunning(context)) return undecided('The run has not ended.');
  const ended = `The run ended as ${status}`;
  if (allowed.includes(status)) return held(context, ended);
  return unlessDamaged(context, violated(`${ended}.`, atTheEnd(trace, `${ended}, not as ${allowed.join(' or ')}.`)));
}
