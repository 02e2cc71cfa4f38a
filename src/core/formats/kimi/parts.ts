// What all of Kimi's files spell alike.
import * as z from 'zod';
import { oneLine, tailOf } from '../../display/text';
import type { Builder } from '../../model/builder';
import { isImage } from '../../model/content';
import type { Node } from '../../source/node';
import { type CallEnd, endCall, failedExit, TIMED_OUT } from '../shared/call-ends';
import { firstOf } from '../shared/nodes';
import { validateOrShow } from '../shared/validate';

const toolSchema = z.object({ name: z.string() });
const idSchema = z.string();

export function readPart(builder: Builder, part: Node): void {
  const [type, thought] = [part.at('type').string, part.at('think')];
  if (type === 'think')
    builder.reasoning(part, thought.string ? thought : null, thought.string ? undefined : { sealed: 'hidden' });
  else if (type === 'text') builder.text(part, part.at('text'));
  else if (isImage(part.value)) builder.text(part, part);
  else builder.unknown(part, oneLine(type ?? 'Part without a type', 60));
}

/** The arguments of a streamed call may go on in later records. */
export function readCall(builder: Builder, call: Node, isStreamed = false): void {
  const tool = firstOf(call, 'function') ?? call;
  const id = firstOf(call, 'toolCallId') ?? call.at('id');
  const name =
    validateOrShow(builder, id, idSchema, 'call id') && validateOrShow(builder, tool, toolSchema, 'tool call')?.name;
  if (!name) return;
  const text = firstOf(tool, 'args', 'arguments');
  const added = builder.call(call, { id, name, input: text });
  if (isStreamed && text) builder.append(added, text);
}

/** `message` is where the cause of a failure is told. */
export function failureIn(message: string): CallEnd {
  if (/^Tool "[^"]*" was not run because|tool call is rejected by the user/.test(message.slice(0, 300)))
    return { status: 'denied' };
  const ending = tailOf(message, 200);
  if (ending.includes('Command killed by timeout')) return TIMED_OUT;
  return failedExit(/Command failed with exit code: (-?\d+)/.exec(ending)?.[1]) ?? { status: 'error' };
}

/** One of OpenAI's messages, with Kimi's own parts. */
export function readMessage(builder: Builder, message: Node): void {
  const [role, content] = [message.at('role').string, message.at('content')];
  const opening = content.string ?? content.at(0, 'text').string ?? '';
  if (role === 'assistant') {
    const round = builder.round(message);
    builder.turn.movedOn(round);
    if (content.string) builder.text(content, content);
    for (const part of content.items()) readPart(builder, part);
    for (const call of firstOf(message, 'tool_calls', 'toolCalls')?.items() ?? []) readCall(builder, call);
    builder.turn.responded(round.calls.length === 0);
  } else if (role === 'tool') {
    const hasFailed = opening.startsWith('<system>ERROR') || message.at('isError').value === true;
    const end: CallEnd = hasFailed ? failureIn(opening.split('</system>', 1)[0] ?? '') : { status: 'ok' };
    endCall(builder, firstOf(message, 'toolCallId') ?? message.at('tool_call_id'), message, {
      ...end,
      output: content,
    });
  } else if (role === 'user' && /^<system(?:-reminder)?>/.test(opening))
    builder.note(message, 'Injected context', content);
  else if (role === 'user') {
    // A cancelled turn records no results.
    builder.turn.callsDropped();
    builder.turn.personSpoke(builder.user(message, content));
  } else if (role === 'system' || role === '_system_prompt')
    builder.marker(message, 'system', 'System prompt', content);
  else if (role === '_checkpoint') builder.note(message, 'Checkpoint');
  else if (role === '_usage') builder.note(message, 'Size of the context');
  else builder.unknown(message, oneLine(message.at('type').string ?? role ?? 'Record without a role', 60));
}
