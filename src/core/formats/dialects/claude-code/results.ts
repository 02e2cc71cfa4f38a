// How a call ended. The error flag alone doesn't tell: refusals have it, and timeouts and launches don't.
import { readableOf } from '../../../model/content';
import type { Call } from '../../../model/events';
import type { CallStatus } from '../../../model/values';
import { numberOf } from '../../../source/json';
import { type Fields, fieldsOf, isAgentCall } from './records';

export interface Outcome {
  status: CallStatus;
  badge?: string;
  /** Null where the result comes long before the work ends. */
  durationMs?: number | null;
  /** The work goes on, and a notification will tell of its end. */
  goesOn?: boolean;
  /** A rule, a hook or a classifier denied it. */
  notAsked?: boolean;
}

const BY_PERSON = /The user doesn't want to (?:proceed|take this action)|User rejected/;
/** How older releases, which have no field for it, word a call that the person, a rule or a hook did not allow. */
const REFUSAL = new RegExp(
  `^(?:<tool_use_error>)?(?:Error: )?(?:${[
    BY_PERSON.source,
    'Permission (?:to use [^]{0,2000}?|for this [\\w ]{1,20} )(?:has been|was) denied',
    "Claude requested permissions? to [^]{0,2000}?haven't granted",
    'This (?:Bash )?command requires approval',
    'Hook PreToolUse:\\S+ denied',
  ].join('|')})`,
);
const AGENT_TRAILER = /^agentId: ([\w-]+) \((?:use|for|internal) /m;
const AGENT_LAUNCH = 'Async agent launched';

/** False where `detailOf` would find nothing in the words of a result, whatever its call. */
export function mayTellOfAgent(record: Fields, block: Fields): boolean {
  if (record.toolUseResult) return false;
  const { text } = readableOf(block.content);
  return text.startsWith(AGENT_LAUNCH) || text.includes('agentId: ');
}

/** The tool's structured output. A sub-agent's log often lacks it, and then an agent's result says the same in words. */
export function detailOf(record: Fields, block: Fields, call: Call | undefined): Fields {
  const stored = record.toolUseResult ?? record.tool_use_result;
  // An MCP server's fields mean what it likes.
  if (call?.name.startsWith('mcp__')) return {};
  if (stored !== undefined || !call || !isAgentCall(call)) return fieldsOf(stored);
  const { text } = readableOf(block.content);
  const status = text.startsWith(AGENT_LAUNCH) ? 'async_launched' : undefined;
  return { agentId: AGENT_TRAILER.exec(text)?.[1], status };
}

/** Why the call did not run to its end: a log has it in the envelope, and the stream in a list by call id. */
function denialOf({ toolDenialKind, tool_result_meta: list }: Fields, callId: unknown): unknown {
  const listed = Array.isArray(list) ? list.map(fieldsOf).find(({ id }) => id === callId) : undefined;
  return toolDenialKind ?? listed?.non_execution_kind;
}

/** A few tools time themselves. */
function durationOf({ totalDurationMs, durationMs, durationSeconds }: Fields): number | undefined {
  const seconds = numberOf(durationSeconds);
  return numberOf(totalDurationMs ?? durationMs) ?? (seconds && seconds * 1000);
}

export function outcomeOf(record: Fields, block: Fields, detail: Fields, wasDenied: boolean): Outcome {
  const durationMs = durationOf(detail);
  const failed = (badge?: string): Outcome => ({ status: 'error', badge, durationMs });
  if (block.is_error === true) {
    const denial = denialOf(record, block.tool_use_id);
    if (denial === 'interrupted' || detail.interrupted === true) return failed('interrupted');
    const { text } = readableOf(block.content);
    if (!denial && !wasDenied && !REFUSAL.test(text)) return failed();
    return { status: 'denied', notAsked: denial !== 'user-rejected' && !BY_PERSON.test(text.slice(0, 100)) };
  }
  const { status, error } = detail;
  const code = numberOf(detail.code) ?? 0;
  const isLaunch = status === 'async_launched' || status === 'remote_launched';
  if (detail.success === false || (isLaunch && error)) return failed();
  if (isLaunch || detail.detachedToolCall === true)
    return { status: 'unknown', badge: 'background', durationMs: null, goesOn: true };
  if (detail.timedOutAfterMs !== undefined) return { status: 'unknown', badge: 'timed out, background', goesOn: true };
  if (detail.backgroundTaskId !== undefined) return { status: 'ok', badge: 'background', goesOn: true };
  if (detail.interrupted === true || detail.stoppedByMessage === true) return failed('interrupted');
  if (detail.timedOut === true) return failed('timed out');
  if (code >= 400 && 'url' in detail) return failed(`HTTP ${code}`);
  return { status: 'ok', durationMs };
}
