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

/** How long the tool itself ran. Null if that is unknown, or if the call only waited. */
export function toolMsOf(call: Call): number | null {
  return isWait(call) ? null : call.durationMs;
}

export function slowestToolMs({ calls }: Trace): number {
  return calls.reduce((most, call) => Math.max(most, toolMsOf(call) ?? 0), 0);
}

/** The main agent's sum of durations. */
export function totalToolMs({ main, calls }: Trace): number | null {
  const waits = calls.filter((call) => isWait(call) && call.thread === main && !call.parent);
  return waits.reduce((rest, { durationMs }) => rest && Math.max(0, rest - (durationMs ?? 0)), main.toolMs);
}

/** Waits for a prompt, an answer or a refusal, in order and apart. */
export function waitsOf({ waits, calls, firstAt }: Trace): Stretch[] {
  const inCalls = calls
    .filter(isWait)
    .flatMap(({ at, durationMs }) => (at === null ? [] : { from: at, to: at + (durationMs ?? 0) }));
  const origin = firstAt ?? 0;
  return unite([...waits, ...inCalls].map(({ from, to }) => ({ fromMs: from - origin, toMs: to - origin })));
}

export function waitingMsOf(trace: Trace): number {
  return waitsOf(trace).reduce((sum, wait) => sum + lengthOf(wait), 0);
}
