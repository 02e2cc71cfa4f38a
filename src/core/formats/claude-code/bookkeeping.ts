// The records of a log that are no messages.
import { inert } from '../../display/text';
import { formatDuration } from '../../display/units';
import type { Builder } from '../../model/builder';
import { alsoAt } from '../../model/events';
import { decoders } from '../../source/decoders';
import { asString, type Node, type Ref, valueAt } from '../../source/node';
import type { Agent } from '../dialects/claude-code/agent';
import { fieldsOf, labelOf, readRetry } from '../dialects/claude-code/records';

const AS = decoders('claude-code.system', { plainText: (value: unknown) => inert(asString(value)) });

export function readSystem(agent: Agent, record: Node): void {
  const { builder } = agent;
  const subtype = record.at('subtype').string;
  const content = record.at('content');
  const text = content.string ? content.via(AS.plainText) : null;
  const level = record.at('level').string;
  if (subtype === 'compact_boundary') agent.compact(record, fieldsOf(record.at('compactMetadata').value));
  else if (subtype === 'api_error') readRetry(builder, record, record.at('retryAttempt'), record.at('maxRetries'));
  else if (subtype === 'local_command') agent.readLocalCommand(record, content);
  else if (subtype === 'turn_duration') {
    builder.note(record, `Turn duration: ${formatDuration(record.at('durationMs').number ?? null)}`);
    if (builder.thread.status === 'running') builder.turn.ended('completed');
  } else if (text && level === 'error') builder.marker(record, 'error', 'Client error', text);
  else if (text && level === 'warning') builder.marker(record, 'info', 'Client warning', text);
  else builder.note(record, labelOf(subtype ?? 'system message'), text);
}

export function readAttachment(agent: Agent, record: Node): void {
  const attachment = record.at('attachment');
  const type = valueAt(attachment.value, 'type') ?? 'attachment';
  if (type === 'queued_command' && attachment.at('prompt').exists) agent.readQueued(record, attachment);
  else agent.builder.note(record, type === 'file' ? 'Attached file' : labelOf(type));
}

/** Most lines of a long log may be progress, so it gets no row where its call can stand for it. */
export function readProgress(builder: Builder, ref: Ref, callId: unknown, type: unknown): void {
  const call = typeof callId === 'string' ? builder.findCall(callId) : undefined;
  if (!call) builder.note(ref, labelOf(type ?? 'progress'));
  else if (type !== 'agent_progress' || call.subAgent) alsoAt(call, ref);
  else {
    // Copies of the sub-agent's messages: not counted, but all there is to read if its own log is gone.
    builder.host = call;
    builder.note(ref, 'Sub-agent progress');
    builder.host = null;
  }
}
