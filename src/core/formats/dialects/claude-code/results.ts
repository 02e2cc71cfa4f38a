import { readableOf } from '../../../model/content';
import type { CallStatus } from '../../../model/values';

/** How the client words a call that the person, a permission rule or a hook did not allow. */
const REFUSAL = new RegExp(
  `^(?:<tool_use_error>)?(?:Error: )?(?:${[
    "The user doesn't want to (?:proceed|take this action)",
    'User rejected',
    'Permission (?:to use [^]{0,2000}?|for this [\\w ]{1,20} )(?:has been|was) denied',
    "Claude requested permissions? to [^]{0,2000}?haven't granted",
    'This (?:Bash )?command requires approval',
    'Hook PreToolUse:\\S+ denied',
  ].join('|')})`,
);

export function statusOfError(content: unknown): CallStatus {
  return REFUSAL.test(readableOf(content).text) ? 'denied' : 'error';
}

/** A few tools time themselves, in `toolUseResult`. */
export function recordedDurationMs(detail: Record<string, unknown>): number | undefined {
  const ms = detail.totalDurationMs ?? detail.durationMs;
  if (typeof ms === 'number') return ms;
  return typeof detail.durationSeconds === 'number' ? detail.durationSeconds * 1000 : undefined;
}
