import type { TraceEvent } from '../../model/events';
import type { Trace } from '../../model/trace';
import type { Verdict } from '../../model/values';
import type { Report, RuleContext } from '../rule';
import { lossesOf } from '../causes/causes';
import type { Matches } from './matches';

export interface Outcome {
  verdict: Verdict;
  reason: string;
  reports: Report[];
}

export interface Judge {
  /** The calls that it needs, which are looked for before it decides. */
  searches: Matches[];
  decide: (context: RuleContext) => Outcome;
}

export function undecided(reason: string): Outcome {
  return { verdict: 'not-evaluated', reason, reports: [] };
}

export function violated(reason: string, reports: Report[]): Outcome {
  return { verdict: 'violated', reason, reports };
}

export function isRunning({ trace, growing }: RuleContext): boolean {
  return growing || trace.main.status === 'running';
}

/** What was lost to damage could turn a verdict that rests on something being absent. */
export function unlessDamaged({ trace, growing }: RuleContext, outcome: Outcome): Outcome {
  const isDamaged = lossesOf(trace).some((loss) => !growing || trace.tails.get(loss.at.file) !== loss);
  return isDamaged || trace.facts.saw.unread.length > 0
    ? undecided('Part of the trace could not be read, and may hold what decides it.')
    : outcome;
}

export function held(context: RuleContext, reason: string): Outcome {
  return unlessDamaged(context, {
    verdict: 'held',
    reason: `${reason}${isRunning(context) ? ' so far' : ''}.`,
    reports: [],
  });
}

/** A finding about the run as a whole sits on the last thing that happened in it. */
export function atTheEnd(trace: Trace, message: string): Report[] {
  const { events } = trace.main;
  const event = events.findLast(({ kind }) => kind !== 'note' && kind !== 'fold') ?? events.at(-1);
  const ref = event?.ref ?? trace.files[0]?.refTo(0, 1);
  return ref ? [{ ref, event, message }] : [];
}

/** A sub-agent's file is read after its parent's, but its work belongs where the call that started it is. */
export function inReadingOrder<T extends TraceEvent>(events: readonly T[]): T[] {
  const tops = new Map<TraceEvent, number>();
  const topOf = (event: TraceEvent): number => {
    const chain = [];
    let top = event;
    for (; top.parent && !tops.has(top); top = top.parent) chain.push(top.parent);
    const id = tops.get(top) ?? top.id;
    for (const ancestor of chain) tops.set(ancestor, id);
    return id;
  };
  return events.toSorted((a, b) => (a.parent || b.parent ? topOf(a) - topOf(b) : 0) || a.id - b.id);
}
