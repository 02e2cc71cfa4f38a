import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { readableOf } from '../../model/content';
import type { Round } from '../../model/events';
import type { StopReason } from '../../model/values';
import { decoders } from '../../source/decoders';
import { asString, isObject, type Node, numberOf, valueAt } from '../../source/node';
import { endInFailure } from '../shared/failure';
import { validateOrShow } from '../shared/validate';
import { readToolResult } from './results';
import { readUsage } from './usage';

const AS = decoders('pi', { shellText, systemText });
const STOPS = new Map<unknown, StopReason>([
  ['aborted', 'interrupted'],
  ['error', 'failed'],
  ['length', 'token-limit'],
]);
/** pi reports these reasons of the provider's as errors. */
const REFUSAL = /^(?:refusal|sensitive|safety|recitation|blocklist|prohibited_content|spii)$|content_filter/i;

const entrySchema = z.object({ message: z.object({ role: z.string() }) });
const assistantSchema = z.object({ content: z.array(z.unknown()) });
const toolCallSchema = z.object({ id: z.string(), name: z.string() });

function readBlock(builder: Builder, block: Node): void {
  const type = block.at('type').string;
  if (type === 'text') builder.text(block, block.at('text'));
  else if (type === 'thinking') {
    const text = block.at('thinking');
    if (block.at('redacted').value === true) builder.reasoning(block, null, { sealed: 'redacted' });
    else if (text.string) builder.reasoning(block, text);
    else builder.reasoning(block, null, { sealed: 'hidden' });
  } else if (type === 'toolCall') {
    const call = validateOrShow(builder, block, toolCallSchema, 'tool call');
    if (call) builder.call(block, { id: block.at('id'), name: call.name, input: block.at('arguments') });
  } else builder.unknown(block, oneLine(type ?? 'Block without a type', 60));
}

function readStop(builder: Builder, round: Round, message: Node): void {
  const stop = message.at('stopReason');
  const reason = STOPS.get(stop.value) ?? 'finished';
  const raw = message.at('rawStopReason');
  builder.turn.responded(round.calls.length === 0 && stop.value !== 'pending' && stop.value !== 'deferred');
  if (reason === 'failed') {
    const cause = REFUSAL.test(raw.string ?? '') ? 'refusal' : reason;
    builder.turn.responseEnded(round, cause, cause === 'refusal' ? raw : stop);
    builder.turn.callsNeverRan(round.calls);
    endInFailure(builder, 'request', stop, 'API error', message.at('errorMessage'), cause);
  } else builder.turn.responseEnded(round, reason, stop);
  if (reason !== 'interrupted') return;
  builder.marker(stop, 'interruption', 'Interrupted by the user');
  builder.turn.abortedEarlier();
}

function readAssistant(builder: Builder, entry: Node, message: Node): void {
  if (!validateOrShow(builder, message, assistantSchema, 'assistant message')) return;
  const round = builder.round(entry, { model: message.at('responseModel').string ?? message.at('model').string });
  builder.turn.movedOn(round);
  // The message is stamped when its request is sent, and the entry when the response has ended.
  const at = epochMs(message.at('timestamp').value);
  const { now } = builder.clock;
  if (at !== null && now !== null && entry.at('timestamp').exists)
    builder.clock.time(round, { at, durationMs: now - at, basis: 'elapsed' });
  for (const block of message.at('content').items()) readBlock(builder, block);
  readUsage(builder, message, round);
  readStop(builder, round, message);
}

/** The first holds the whole prompt, in sections; later ones only what changed. */
function systemText(message: unknown): string {
  const sections = valueAt(message, 'sections');
  const texts = Object.entries(isObject(sections) ? sections : {}).map(
    ([name, text]) => text ?? `Section removed: ${name}`,
  );
  const tools = Object.entries({ toolsAdded: 'Tools added', toolsRemoved: 'Tools removed' }).map(([key, label]) => {
    const list = valueAt(message, key);
    return (
      Array.isArray(list) &&
      list.length > 0 &&
      `${label}: ${list.map((tool) => asString(valueAt(tool, 'name'))).join(', ')}`
    );
  });
  const parts = [readableOf(valueAt(message, 'content')).text, ...texts, ...tools];
  return parts.filter((part): part is string => typeof part === 'string' && part !== '').join('\n\n');
}

function shellText(message: unknown): string {
  const [command, output, exitCode] = ['command', 'output', 'exitCode'].map((key) => valueAt(message, key));
  const ending =
    valueAt(message, 'cancelled') === true ? 'Cancelled' : numberOf(exitCode) && `Exit code ${asString(exitCode)}`;
  return [command, output, ending].filter((part): part is string => typeof part === 'string' && part !== '').join('\n');
}

/** What an extension put into the context. It says itself whether the person saw it. */
export function readCustomMessage(builder: Builder, node: Node): void {
  const label = oneLine(node.at('customType').string ?? 'Extension message', 60);
  if (node.at('display').value === true) builder.marker(node, 'notification', label, node.at('content'));
  else builder.note(node, label, node.at('content'));
}

export function readMessage(builder: Builder, entry: Node): void {
  const role = validateOrShow(builder, entry, entrySchema, 'message entry')?.message.role;
  const message = entry.at('message');
  if (role === 'assistant') readAssistant(builder, entry, message);
  else if (role === 'toolResult') readToolResult(builder, message, entry.at('timestamp').exists);
  else if (role === 'system') builder.marker(entry, 'system', 'System prompt', message.via(AS.systemText));
  else if (role === 'bashExecution') builder.marker(entry, 'command', 'Shell command', message.via(AS.shellText));
  else if (role === 'custom' || role === 'hookMessage') readCustomMessage(builder, message);
  else if (role === 'user') {
    if (builder.turn.hasOpenCalls) builder.clock.markWait();
    builder.turn.personSpoke(builder.user(entry, message.at('content')));
  } else if (role !== undefined) builder.unknown(entry, oneLine(role, 60));
}
