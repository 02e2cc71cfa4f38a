import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { alsoAt, amend, type TraceEvent } from '../../model/events';
import type { CallStatus } from '../../model/values';
import { decoders } from '../../source/decoders';
import { type Node, valueAt } from '../../source/node';
import { validateOrShow } from '../shared/validate';

export const AS = decoders('opencode', { withAttachments, spokenParts });

const toolSchema = z.object({ callID: z.string(), tool: z.string(), state: z.object({ status: z.string() }) });
const REFUSAL = /^(?:Error: )?The user (?:rejected permission|dismissed this|has specified a rule)/;
const NOTE_LABELS = new Map([
  ['patch', 'Files changed'],
  ['snapshot', 'Snapshot'],
  ['agent', 'Agent mention'],
]);

function statusOf(tool: string, state: Node): CallStatus {
  if (state.at('status').value === 'error') return REFUSAL.test(state.at('error').string ?? '') ? 'denied' : 'error';
  // Both are failures that OpenCode marks as completed.
  return tool === 'invalid' || state.at('metadata', 'exit').number ? 'error' : 'ok';
}

function withAttachments(state: unknown): unknown[] {
  const attachments = valueAt(state, 'attachments');
  const files: unknown[] = Array.isArray(attachments) ? attachments : [];
  return [{ type: 'text', text: valueAt(state, 'output') }, ...files.filter(isInlineImage)];
}

function isInlineImage(file: unknown): boolean {
  const url = valueAt(file, 'url');
  return typeof url === 'string' && url.startsWith('data:image/');
}

/** One part holds both the call and its result. */
function readTool(builder: Builder, part: Node): void {
  const tool = validateOrShow(builder, part, toolSchema, 'tool part');
  if (!tool) return;
  const { clock } = builder;
  const state = part.at('state');
  const start = (clock.now = epochMs(state.at('time', 'start').value));
  const call = builder.call(part, { id: part.at('callID'), name: tool.tool, input: state.at('input') });
  if (tool.tool === 'task' && state.at('metadata', 'sessionId').exists) {
    amend(call, { badge: 'sub-agent not in this export' });
    builder.trace.usageIsLowerBound = true;
    builder.trace.usageNotes.add('A sub-agent is a session of its own, so its spend is not in this export.');
  }
  const { status } = tool.state;
  if (status !== 'completed' && status !== 'error') return;
  const end = epochMs(state.at('time', 'end').value);
  const text = state.at(status === 'error' ? 'error' : 'output');
  builder.finish(call, state, {
    status: statusOf(tool.tool, state),
    output: state.at('attachments', 0).exists ? state.via(AS.withAttachments) : text,
    durationMs: start === null || end === null ? null : end - start,
    basis: 'elapsed',
  });
  clock.markWork((clock.now = end));
}

/** `owner` is the event of the message, which stands for the parts that say nothing of their own. */
export function readPart(builder: Builder, part: Node, owner: TraceEvent | null): void {
  const type = part.at('type').string;
  const text = part.at('text');
  builder.clock.now = epochMs(part.at('time', 'start').value) ?? builder.clock.now;
  if (type === 'tool') readTool(builder, part);
  else if (type === 'reasoning') {
    if (text.string) builder.reasoning(part, text);
    else builder.reasoning(part, null, { sealed: 'hidden' });
  } else if (type === 'text') {
    if (!isSpoken(part.value)) builder.note(part, 'Injected context', text);
    else if (text.string || !owner) builder.text(part, text);
    else alsoAt(owner, part.ref());
  } else if (type === 'retry') {
    const error = part.at('error', 'data', 'message');
    builder.marker(part, 'error', 'API error, trying again', error.exists ? error : part.at('error'));
  } else if (type === 'subtask') builder.marker(part, 'command', 'Subtask', part.at('prompt'));
  else if (type === 'file') {
    if (isInlineImage(part.value)) builder.text(part, part);
    else builder.note(part, `File: ${oneLine(part.at('filename').string ?? 'unnamed', 60)}`);
  } else if (owner && (type === 'step-start' || type === 'step-finish')) alsoAt(owner, part.ref());
  else builder.note(part, NOTE_LABELS.get(type ?? '') ?? oneLine(type ?? 'Part without a type', 60));
}

/** A text or an image of the person's or the model's own, rather than one that OpenCode added. */
export function isSpoken(part: unknown): boolean {
  const type = valueAt(part, 'type');
  if (type === 'file') return isInlineImage(part);
  return type === 'text' && valueAt(part, 'synthetic') !== true && valueAt(part, 'ignored') !== true;
}

function spokenParts(parts: unknown): unknown[] {
  return Array.isArray(parts) ? parts.filter(isSpoken) : [];
}
