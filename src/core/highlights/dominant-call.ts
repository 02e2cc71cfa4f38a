import { delegates } from '../analysis/prose';
import { toolMsOf, waitingMsOf } from '../analysis/time/waits';
import { formatDuration, formatShare } from '../display/units';
import { type Highlight, RANK } from './highlight';

const MIN_CALL_MS = 30_000;
const MIN_SHARE = 0.4;

export const dominantCall: Highlight = {
  kind: 'dominant-call',
  needsOneRun: true,
  *find(evidence) {
    const { trace, calls } = evidence;
    const { duration } = trace;
    const own = calls.filter((call) => call.thread === trace.main && !call.parent && !delegates(call));
    const [call] = own
      .filter((each) => (toolMsOf(each) ?? 0) >= MIN_CALL_MS)
      .sort((a, b) => (b.durationMs ?? 0) - (a.durationMs ?? 0));
    if (!duration || !call?.durationMs) return;
    const waitingMs = duration.basis === 'elapsed' ? waitingMsOf(trace) : 0;
    const share = call.durationMs / (duration.ms - waitingMs);
    // More than the whole is a call that went on in the background, or clocks that disagree.
    if (share < MIN_SHARE || share > 1) return;
    const whole = waitingMs > 0 ? 'the working time' : 'the run';
    const time = formatDuration(call.durationMs) + (call.basis === 'elapsed' ? ', with any wait for approval' : '');
    const text = `One ${evidence.quote(call.name)} call took ${formatShare(share)} of ${whole} (${time})`;
    yield { text, event: call, rank: (call.basis === 'elapsed' ? RANK.medium : RANK.high) + share / 2 };
  },
};
