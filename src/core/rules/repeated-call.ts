import { oneLine } from '../display/text';
import { type Call, type Thread } from '../model/events';
import type { Trace } from '../model/trace';
import type { Rule } from './rule';
import { needsCalls, needsResults, tokenOf } from './support/calls';
import { isRepeat, REPEATS, WAITING_TOOL } from './support/repeats';

/** Calls in a row that may be equal, and how far they have been compared. */
interface Series {
  calls: Call[];
  compared: number;
  streak: Call[];
}

/** Finds loops. Calls are read again only where four in a row have the same name and fingerprint. */
class Loops {
  private readonly latest = new Map<Thread, Series>();
  private readonly unfinished = new Set<Series>();
  private readonly loops: Call[][] = [];
  private seen = 0;

  constructor(private readonly trace: Trace) {}

  all(): readonly (readonly Call[])[] {
    for (let call; (call = this.trace.calls[this.seen]); this.seen++) this.add(call);
    for (const series of this.unfinished) this.compare(series);
    return this.loops;
  }

  private add(call: Call): void {
    const series = this.latest.get(call.thread);
    const first = series?.calls[0];
    if (!series || first?.name !== call.name || first.fingerprint !== call.fingerprint) {
      this.latest.set(call.thread, { calls: [call], compared: 0, streak: [] });
    } else if (series.calls.push(call) >= REPEATS && !WAITING_TOOL.test(call.name)) this.unfinished.add(series);
  }

  private compare(series: Series): void {
    for (let call; (call = series.calls[series.compared]); series.compared++) {
      if (call.status === 'pending') return;
      const earlier = series.streak.at(-1);
      if (!earlier || !isRepeat(earlier, call)) series.streak = [call];
      else if (series.streak.push(call) === REPEATS) this.loops.push(series.streak);
    }
    this.unfinished.delete(series);
  }
}

export const repeatedCall: Rule = {
  id: 'repeated-call',
  severity: 'warning',
  label: 'No call repeats in a loop',
  help: {
    meaning: 'The same call got the same result four or more times running. Tools that poll or wait are left out.',
    cause: 'The model does not understand a result, or the result never reaches it.',
    fix: 'Make the result say what to do next, and have the harness stop a loop after a few turns.',
  },
  cannotJudge: (context) => needsCalls(context) ?? needsResults(context),
  check: ({ keep }) =>
    keep(Loops)
      .all()
      .flatMap(([first, ...repeats]) => {
        const call = repeats[REPEATS - 2];
        if (!first || !call) return [];
        return {
          ref: tokenOf(call),
          event: call,
          message: `${oneLine(call.name, 60)} is called ${repeats.length + 1} times running with the same arguments and the same result, so the agent is probably stuck.`,
          related: [{ ref: tokenOf(first), event: first, message: 'The first of these calls' }],
        };
      }),
};
