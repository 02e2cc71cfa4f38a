// The time that the agent spent waiting for the person, which is not the time of its tools.
import type { Call } from '../../model/events';
import type { Trace } from '../../model/trace';
import { asksPerson } from '../tools';
import { lengthOf, type Stretch, unite } from './stretches';

/** A quicker answer came from a rule or a script, not from a person. */
const MIN_ANSWER_MS = 1000;

/** Whether the call's duration is the person's: it asked them a question, or they refused it and it never ran. */
export function isWait({ name, status, durationMs, basis, extra }: Call): boolean {
  if (durationMs === null || durationMs < MIN_ANSWER_MS) return false;
  return (status === 'denied' && basis === 'elapsed' && !extra?.notAsked) || asksPerson(name);
}

/** The calls that could be waits, with how far the trace was searched for them: totals are asked for after each append. */
const candidatesByTrace = new WeakMap<Trace, { found: Set<Call>; calls: number; failures: number }>();

function waitingCalls(trace: Trace): Call[] {
  const { calls, failureChanges } = trace;
  const known = candidatesByTrace.get(trace) ?? { found: new Set<Call>(), calls: 0, failures: 0 };
  for (const call of calls.slice(known.calls)) if (asksPerson(call.name)) known.found.add(call);
  for (const call of failureChanges.slice(known.failures)) if (call.status === 'denied') known.found.add(call);
  candidatesByTrace.set(trace, { ...known, calls: calls.length, failures: failureChanges.length });
  return [...known.found].filter(isWait);
}

/** How long the tool itself ran. Null if that is unknown, or if the call only waited. */
export function toolMsOf(call: Call): number | null {
  return isWait(call) ? null : call.durationMs;
}

export function slowestToolMs({ calls }: Trace): number {
  return calls.reduce((most, call) => Math.max(most, toolMsOf(call) ?? 0), 0);
}

/** The main agent's sum of durations. */
export function totalToolMs(trace: Trace): number | null {
  const { main } = trace;
  const waits = waitingCalls(trace).filter((call) => call.thread === main && !call.parent);
  return waits.reduce((rest, { durationMs }) => rest && Math.max(0, rest - (durationMs ?? 0)), main.toolMs);
}

/** Waits for a prompt, an answer or a refusal, in order and apart. */
export function waitsOf(trace: Trace): Stretch[] {
  const { waits, firstAt } = trace;
  const inCalls = waitingCalls(trace).flatMap(({ at, durationMs }) =>
    at === null ? [] : { from: at, to: at + (durationMs ?? 0) },
  );
  const origin = firstAt ?? 0;
  return unite([...waits, ...inCalls].map(({ from, to }) => ({ fromMs: from - origin, toMs: to - origin })));
}

export function waitingMsOf(trace: Trace): number {
  return waitsOf(trace).reduce((sum, wait) => sum + lengthOf(wait), 0);
}
