import { spaced } from '../display/text';
import { type Call, statusOf } from '../model/events';
import { isFailure } from '../model/values';
import { type Attempt, attemptsOf } from './attempts';
import type { Evidence } from './evidence';
import { type Highlight, RANK, type Sighting } from './highlight';

const MIN_FAILURES = 3;
/** From here on, a streak ranks high even if it ended well. */
const LONG_STREAK = 5;
const ENDINGS = { success: ', then succeeded', none: ' and has not succeeded since', unknown: '' };

interface Streak {
  attempt: Attempt;
  calls: [Call, ...Call[]];
  /** Every failure can be put down to the attempt itself. */
  isSure: boolean;
  ending: keyof typeof ENDINGS;
}

/** Calls of one response were all made before any of them had failed. */
function isTelling({ calls }: Streak): boolean {
  return calls.length >= MIN_FAILURES && calls.some(({ round }) => !round || round !== calls[0].round);
}

function sightingOf(evidence: Evidence, { attempt, calls, isSure, ending }: Streak): Sighting {
  const [first, ...others] = calls;
  const denied = calls.filter((call) => statusOf(call) === 'denied').length;
  const verb = denied === 0 ? 'failed' : denied === calls.length ? 'was denied' : 'failed or was denied';
  const subject = spaced(!isSure && 'A call with', attempt.describe());
  const isRoutine = ending !== 'none' && evidence.testRuns.has(first);
  const rank = isRoutine ? RANK.low : ending === 'none' || calls.length >= LONG_STREAK ? RANK.high : RANK.medium;
  return {
    text: `${subject} ${verb} ${calls.length} times in a row${ENDINGS[ending]}`,
    event: first,
    related: others,
    rank: rank + Math.min(0.9, calls.length / 10),
  };
}

/** An "ok" says nothing of a command whose output went into a pipe. */
function endingOf({ testRuns }: Evidence, call: Call, { isPiped }: Attempt): Streak['ending'] {
  const outcome = testRuns.get(call)?.outcome ?? 'unknown';
  const isOk = statusOf(call) === 'ok' && !isPiped;
  return outcome === 'passed' || (outcome === 'unknown' && isOk) ? 'success' : 'unknown';
}

export const failureStreak: Highlight = {
  kind: 'failure-streak',
  needsOneRun: true,
  *find(evidence) {
    const streaks: Streak[] = [];
    const open = new Map<string, Streak>();
    const failedTools = new Set<string>();
    for (const call of evidence.calls) {
      const status = statusOf(call);
      const mayEndOne = evidence.scripts.has(call) || evidence.changes.has(call) || failedTools.has(call.name);
      if (isFailure(status)) {
        const attempts = attemptsOf(evidence, call);
        const attempt = attempts.at(-1);
        if (!attempt) continue;
        const streak = open.get(attempt.key) ?? { attempt, calls: [call], isSure: true, ending: 'none' };
        if (open.has(attempt.key)) streak.calls.push(call);
        else streaks.push(streak);
        streak.isSure &&= attempt.isAlone;
        open.set(attempt.key, streak);
        failedTools.add(call.name);
      } else if (open.size > 0 && mayEndOne && (status === 'ok' || status === 'unknown')) {
        for (const attempt of attemptsOf(evidence, call)) {
          const streak = open.get(attempt.key);
          if (streak) streak.ending = endingOf(evidence, call, attempt);
          open.delete(attempt.key);
        }
      }
      yield;
    }
    for (const streak of streaks) if (isTelling(streak)) yield sightingOf(evidence, streak);
  },
};
