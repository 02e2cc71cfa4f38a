import type { TraceStatus } from '../../model/values';
import type { Node } from '../../source/node';
import type { Agent } from '../dialects/claude-code/agent';
import { firstOf } from '../shared/nodes';

/** The values of `terminal_reason` that are neither success nor failure, whatever the error flag says. */
const HALTS = new Map<unknown, [TraceStatus, label: string]>([
  ['aborted_streaming', ['interrupted', 'The run was interrupted']],
  ['aborted_tools', ['interrupted', 'The run was interrupted']],
  ['hook_stopped', ['interrupted', 'A hook stopped the run']],
  ['stop_hook_prevented', ['interrupted', 'A hook stopped the run']],
  ['tool_deferred', ['running', 'The run waits for a deferred call']],
  ['background_requested', ['running', 'The run goes on in the background']],
]);

const FAILURES = new Set<unknown>([
  'api_error',
  'blocking_limit',
  'budget_exhausted',
  'five_hour_line_reached',
  'image_error',
  'malformed_tool_use_exhausted',
  'max_turns',
  'model_error',
  'prompt_too_long',
  'rapid_refill_breaker',
  'structured_output_retry_exhausted',
  'tool_deferred_unavailable',
  'turn_setup_failed',
]);

/** How a `result` record ends the run. `isReported` if the message before it was an API error, which it repeats. */
export function readEnding({ builder, responses }: Agent, record: Node, isReported: boolean): void {
  const [subtype, terminal, answer] = [record.at('subtype'), record.at('terminal_reason'), record.at('result')];
  const [status, label] = HALTS.get(terminal.value ?? record.at('stop_reason').value) ?? [];
  const isError = record.at('is_error').value === true || subtype.string?.startsWith('error') === true;
  if (status && label) {
    builder.marker(record, status === 'running' ? 'info' : 'interruption', label);
    if (status === 'interrupted') builder.turn.ended(status);
    else builder.turn.working();
  } else if (isError || FAILURES.has(terminal.value)) {
    const reasons = isError ? [answer, record.at('errors', 0), subtype] : [terminal];
    const reason = reasons.find(({ string }) => string) ?? subtype;
    const event = builder.marker(record, 'error', 'The run failed', reason);
    if (!isReported) builder.saw.failure('run', reason, event, reason.string);
    builder.turn.ended('failed');
  } else {
    const output = builder.current ? null : answer.string ? answer : firstOf(record, 'structured_output');
    builder.turn.ended('completed');
    responses.readLastStop(record);
    builder.saw.failures.add(null);
    if (output) builder.text(record, output);
    else builder.note(record, 'Run finished');
  }
}
