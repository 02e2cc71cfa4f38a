// `system` records. A log spells their fields in camel case, and the stream in snake case.
import { inert } from '../../../display/text';
import { formatDuration } from '../../../display/units';
import type { MarkerType } from '../../../model/values';
import { decoders } from '../../../source/decoders';
import { asString, type Node } from '../../../source/node';
import { firstOf } from '../../shared/nodes';
import type { Agent } from './agent';
import { type Fields, fieldsOf, labelOf } from './records';

const AS = decoders('claude-code.system', { plainText: (value: unknown) => inert(asString(value)) });

/** What is worth a row of its own, rather than a place in the bookkeeping. */
function markerOf({ subtype, level, outcome, compact_result: compaction }: Fields): [MarkerType, label: string] | null {
  if (subtype === 'model_refusal_fallback') return ['refusal', 'The model refused, and another took over'];
  if (subtype === 'model_refusal_no_fallback') return ['refusal', 'The model refused, and no other took over'];
  if (subtype === 'hook_response' && outcome === 'error') return ['info', 'A hook failed'];
  if (compaction === 'failed') return ['error', 'The compaction failed'];
  if (level === 'error') return ['error', 'Client error'];
  return level === 'warning' ? ['info', 'Client warning'] : null;
}

export function readSystem(agent: Agent, record: Node): void {
  const { builder } = agent;
  const fields = fieldsOf(record.value);
  const { subtype } = fields;
  if (subtype === 'compact_boundary')
    agent.compact(record, fieldsOf(fields.compactMetadata ?? fields.compact_metadata));
  else if (subtype === 'local_command' || subtype === 'local_command_output') {
    agent.readLocalCommand(record, record.at('content'));
  } else if (subtype === 'api_error' || subtype === 'api_retry') {
    const attempt = firstOf(record, 'retryAttempt', 'attempt')?.number;
    const limit = firstOf(record, 'maxRetries', 'max_retries')?.number;
    const count = attempt && limit ? ` (${attempt} of ${limit})` : '';
    builder.marker(record, 'error', `API error, trying again${count}`, firstOf(record, 'error'));
  } else if (subtype === 'turn_duration') {
    builder.note(record, `Turn duration: ${formatDuration(record.at('durationMs').number ?? null)}`);
    if (builder.thread.status === 'running') builder.turn.ended('completed');
  } else {
    const words = firstOf(record, 'content', 'compact_error', 'output');
    const text = words?.string ? words.via(AS.plainText) : null;
    const marker = markerOf(fields);
    if (marker && (text ?? !fields.level)) builder.marker(record, ...marker, text);
    else builder.note(record, labelOf(subtype ?? 'system message'), fields.content ? text : null);
  }
}
