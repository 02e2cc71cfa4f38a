// The time that the agent spent waiting for the person, which is not the time of its tools.
import type { Call } from '../../model/events';
import type { Trace } from '../../model/trace';
import { asksPerson } from '../tool-names';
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

/** Totals are asked for after each appended record, so only the calls that changed since are looked at. */
class CallTimes {
  readonly waiting = new Set<Call>();
  /** The main agent's own calls that have no duration. */
  readonly untimed = new Set<Call>();
  slowest: { call: Call; ms: number } | null = null;
  /** The sum of all waits, and how many waits for a prompt it holds. */
  sum: { ms: number; prompts: number } | null = null;
  private seen = 0;
  private timed = 0;
  private failures = 0;

  update({ main, calls, timeChanges, failureChanges }: Trace): void {
    let changed = calls.slice(this.seen);
    if (this.seen > 0) changed = changed.concat(timeChanges.slice(this.timed), failureChanges.slice(this.failures));
    [this.seen, this.timed, this.failures] = [calls.length, timeChanges.length, failureChanges.length];
    if (this.slowest && toolMsOf(this.slowest.call) !== this.slowest.ms) [changed, this.slowest] = [calls, null];
    for (const call of changed) {
      const ms = toolMsOf(call);
      if (call.durationMs !== null) this.untimed.delete(call);
      else if (call.thread === main && !call.parent) this.untimed.add(call);
      if (isWait(call) ? this.waiting.add(call) : this.waiting.delete(call)) this.sum = null;
      if (ms !== null && ms > (this.slowest?.ms ?? 0)) this.slowest = { call, ms };
    }
  }
}

const timesByTrace = new WeakMap<Trace, CallTimes>();

function timesOf(trace: Trace): CallTimes {
  const times = timesByTrace.get(trace) ?? new CallTimes();
  timesByTrace.set(trace, times);
  times.update(trace);
  return times;
}

export function slowestToolMs(trace: Trace): number {
  return timesOf(trace).slowest?.ms ?? 0;
}

/** The main agent's sum of durations. */
export function totalToolMs(trace: Trace): number | null {
  const { main } = trace;
  const waits = [...timesOf(trace).waiting].filter((call) => call.thread === main && !call.parent);
  return waits.reduce((rest, { durationMs }) => rest && Math.max(0, rest - (durationMs ?? 0)), main.toolMs);
}

/** Whether that sum leaves out a tool that ran. The provider's own tools run within the model's time. */
export function lacksToolTime(trace: Trace): boolean {
  if (trace.main.toolMs === null) return false;
  for (const { status, extra } of timesOf(trace).untimed)
    if ((status === 'ok' || status === 'error') && !extra?.hosted && !extra?.uncounted) return true;
  return false;
}

/** Waits for a prompt, an answer or a refusal, in order and apart. */
export function waitsOf(trace: Trace): Stretch[] {
  const inCalls = [...timesOf(trace).waiting].flatMap(({ at, durationMs }) =>
    at === null ? [] : { from: at, to: at + (durationMs ?? 0) },
  );
  const origin = trace.firstAt ?? 0;
  return unite([...trace.waits, ...inCalls].map(({ from, to }) => ({ fromMs: from - origin, toMs: to - origin })));
}

export function waitingMsOf(trace: Trace): number {
  const [times, prompts] = [timesOf(trace), trace.waits.length];
  if (times.sum?.prompts !== prompts)
    times.sum = { prompts, ms: waitsOf(trace).reduce((sum, wait) => sum + lengthOf(wait), 0) };
  return times.sum.ms;
}
