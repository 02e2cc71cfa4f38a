import { delegates } from '../analysis/prose';
import { toolMsOf, waitingMsOf } from '../analysis/time/waits';
import type { ToolKind } from '../analysis/tool-names';
import { readToolUse } from '../analysis/tools';
import { formatDuration, formatShare } from '../display/units';
import { readBody } from '../model/body';
import { readableOf } from '../model/content';
import type { Call } from '../model/events';
import type { Trace } from '../model/trace';
import { type Highlight, RANK } from './highlight';

const MIN_CALL_MS = 60_000;
const MIN_SHARE = 0.4;
/** Timestamps of neighbouring events may differ by this much. */
const SLACK_MS = 1000;
/** These take no time, so a long one that is timed by the clock waited for approval. */
const INSTANT = new Set<ToolKind>(['edit', 'patch', 'write', 'read', 'todo']);
/** Gemini CLI gives each sub-agent a tool of the agent's own name, and tells so only in the result. */
const AGENT_REPORT = /^Subagent \S+ finished/;

/** Whether the agent itself was held up by the tool, rather than by a person or a sub-agent, or not at all. */
function heldUpTheRun(trace: Trace, call: Call): boolean {
  const [from, to] = [(call.at ?? Infinity) + SLACK_MS, (call.at ?? 0) + (call.durationMs ?? 0) - SLACK_MS];
  const ranInBackground = trace.rounds.some(
    (round) =>
      round.thread === call.thread && round !== call.round && round.at !== null && round.at > from && round.at < to,
  );
  if (ranInBackground || (call.basis === 'elapsed' && INSTANT.has(readToolUse(call).action.kind))) return false;
  return !AGENT_REPORT.test(readableOf(readBody(call.output)).text);
}

export const dominantCall: Highlight = {
  kind: 'dominant-call',
  needsOneRun: true,
  *find(evidence) {
    const { trace, calls } = evidence;
    const { duration } = trace;
    if (!duration) return;
    const waitingMs = duration.basis === 'elapsed' ? waitingMsOf(trace) : 0;
    const shareOf = (call: Call): number => (toolMsOf(call) ?? 0) / (duration.ms - waitingMs);
    const [call] = calls
      // A share above the whole comes of clocks that disagree.
      .filter((each) => (each.durationMs ?? 0) >= MIN_CALL_MS && shareOf(each) >= MIN_SHARE && shareOf(each) <= 1)
      .filter((each) => each.thread === trace.main && !each.parent && !delegates(each))
      .sort((a, b) => shareOf(b) - shareOf(a));
    if (!call || !heldUpTheRun(trace, call)) return;
    const isElapsed = call.basis === 'elapsed';
    const whole = waitingMs > 0 ? 'the working time' : 'the run';
    const time = formatDuration(call.durationMs) + (isElapsed ? ', with any wait for approval' : '');
    yield {
      text: `One ${evidence.quote(call.name)} call took ${formatShare(shareOf(call))} of ${whole} (${time})`,
      event: call,
      rank: (isElapsed ? RANK.medium : RANK.high) + shareOf(call) / 2,
    };
  },
};
