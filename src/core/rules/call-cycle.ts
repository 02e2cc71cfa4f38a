import { oneLine } from '../display/text';
import type { Call, Thread } from '../model/events';
import type { Trace } from '../model/trace';
import type { Rule } from './rule';
import { needsCalls, needsResults, tokenOf } from './support/calls';
import { isRepeat, REPEATS, WAITING_TOOL } from './support/repeats';

const PERIODS = [2, 3, 4];
const WINDOW = 4 * REPEATS;

interface Cycle {
  period: number;
  calls: Call[];
}

interface Course {
  /** The thread's latest calls. */
  recent: Call[];
  /** For each period, how many calls running may repeat the one that far back. */
  matches: number[];
  /** The cycle that the latest call is part of. */
  cycle: Cycle | null;
}

function looksLike(call: Call, other: Call | undefined): boolean {
  return call.fingerprint === other?.fingerprint && call.name === other.name;
}

/** How many of the last calls repeat the one that is `period` before them. A difference is likeliest to be new. */
function repeatsAtEnd(calls: readonly Call[], period: number): number {
  const last = calls.findLastIndex((call, index) => {
    const earlier = calls[index - period];
    return !earlier || !looksLike(call, earlier) || !isRepeat(earlier, call);
  });
  return calls.length - 1 - last;
}

/** Calls are read again only where names and fingerprints have gone round four times. */
class Cycles {
  private readonly courses = new Map<Thread, Course>();
  private readonly found: Cycle[] = [];
  private seen = 0;

  constructor(private readonly trace: Trace) {}

  all(): readonly Cycle[] {
    const { calls } = this.trace;
    // Only the very last calls can still get a result that would continue a cycle.
    const mayChange = (call: Call): boolean => call.status === 'pending' && calls.length - this.seen <= WINDOW;
    for (let call; (call = calls[this.seen]) && !mayChange(call); this.seen++) this.add(call);
    return this.found;
  }

  private add(call: Call): void {
    let course = this.courses.get(call.thread);
    if (!course) this.courses.set(call.thread, (course = { recent: [], matches: [], cycle: null }));
    const { recent, matches, cycle } = course;
    for (const period of PERIODS)
      matches[period] = looksLike(call, recent.at(-period)) ? (matches[period] ?? 0) + 1 : 0;
    if (recent.push(call) > WINDOW) recent.shift();

    if (cycle && this.goesOnWith(cycle, call)) return void cycle.calls.push(call);
    course.cycle = null;
    const isLongEnough = (period: number): boolean => (matches[period] ?? 0) >= period * (REPEATS - 1);
    const period = PERIODS.find(isLongEnough);
    if (!period) return;
    const calls = recent.slice(-period * REPEATS);
    // One call that repeats is another rule's.
    const isPlain = calls.every((other) => looksLike(call, other));
    if (isPlain || calls.some(({ name }) => WAITING_TOOL.test(name))) return;
    // No cycle holds a pair that differs, so nothing is read again until that pair is far enough back.
    matches[period] = repeatsAtEnd(calls, period);
    if (isLongEnough(period) && !this.hasPromptAmong(calls)) this.found.push((course.cycle = { period, calls }));
  }

  private goesOnWith({ calls, period }: Cycle, call: Call): boolean {
    const turn = [...calls.slice(-period), call];
    return repeatsAtEnd(turn, period) > 0 && !this.hasPromptAmong(turn);
  }

  private hasPromptAmong(calls: readonly Call[]): boolean {
    const between = this.trace.events.slice(calls[0]?.id, calls.at(-1)?.id);
    return between.some(({ kind, thread }) => kind === 'user' && thread === calls[0]?.thread);
  }
}

export const callCycle: Rule = {
  id: 'call-cycle',
  severity: 'warning',
  label: 'No calls go round in a cycle',
  help: {
    meaning: 'Two to four calls went round four or more times, with the same arguments and the same results.',
    cause: 'One step undoes another, or the model does not see that nothing changes.',
    fix: 'Stop the agent, and tell it what it is missing. In a harness, look for cycles as well as for plain repeats.',
  },
  cannotJudge: (context) => needsCalls(context) ?? needsResults(context),
  *check({ keep }) {
    for (const { period, calls } of keep(Cycles).all()) {
      const [first, call] = [calls[0], calls[period * (REPEATS - 1)]];
      if (!first || !call) continue;
      const steps = calls.slice(0, period).map(({ name }) => oneLine(name, 40));
      yield {
        ref: tokenOf(call),
        event: call,
        message: `The calls ${steps.join(' → ')} go round ${Math.floor(calls.length / period)} times with the same arguments and results, so the agent is probably stuck.`,
        related: [{ ref: tokenOf(first), event: first, message: 'The cycle starts here' }],
      };
    }
  },
};
