import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { TraceEvent } from '../../model/events';
import { decoders } from '../../source/decoders';
import { type Node, valueAt } from '../../source/node';
import { validateOrShow } from '../shared/validate';
import { readTool } from './tools';

export const AS = decoders('opencode', { spokenParts });

const toolSchema = z.object({ tool: z.string(), state: z.object({ status: z.string() }) });
const idToolSchema = z.object({ callID: z.string(), ...toolSchema.shape });
const NOTE_LABELS = new Map([
  ['patch', 'Files changed'],
  ['snapshot', 'Snapshot'],
  ['agent', 'Agent mention'],
]);

function isInlineImage(file: unknown): boolean {
  const url = valueAt(file, 'url');
  return typeof url === 'string' && url.startsWith('data:image/');
}

function readToolPart(builder: Builder, part: Node): void {
  // `opencode run` of version 2 gives the call's id as `id`.
  const id = part.at(part.at('partID').exists ? 'id' : 'callID');
  const name = validateOrShow(builder, part, part.at('partID').exists ? toolSchema : idToolSchema, 'tool part')?.tool;
  const time = part.at('state', 'time');
  if (name !== undefined) readTool(builder, part, id, name, [time.at('start'), time.at('end')]);
}

/** `owner` is the event of the message, which stands for the parts that say nothing of their own. */
export function readPart(builder: Builder, part: Node, owner: TraceEvent | null): void {
  const type = part.at('type').string;
  const text = part.at('text');
  builder.clock.now = epochMs(part.at('time', 'start').value) ?? builder.clock.now;
  if (type === 'tool') readToolPart(builder, part);
  else if (type === 'reasoning') {
    if (text.string) builder.reasoning(part, text);
    else builder.reasoning(part, null, { sealed: 'hidden' });
  } else if (type === 'text') {
    if (!isSpoken(part.value)) builder.note(part, 'Injected context', text);
    else if (text.string || !owner) builder.text(part, text);
    else owner.alsoAt(part.ref());
  } else if (type === 'retry') {
    const error = part.at('error', 'data', 'message');
    builder.marker(part, 'error', 'API error, trying again', error.exists ? error : part.at('error'));
  } else if (type === 'subtask') builder.marker(part, 'command', 'Subtask', part.at('prompt'));
  else if (type === 'file') {
    if (isInlineImage(part.value)) builder.text(part, part);
    else builder.note(part, `File: ${oneLine(part.at('filename').string ?? 'unnamed', 60)}`);
  } else if (owner && (type === 'step-start' || type === 'step-finish')) owner.alsoAt(part.ref());
  else builder.unknown(part, NOTE_LABELS.get(type ?? '') ?? oneLine(type ?? 'Part without a type', 60));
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
