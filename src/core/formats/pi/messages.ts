import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Round } from '../../model/events';
import type { StopReason } from '../../model/values';
import { decoders } from '../../source/decoders';
import { type Node, valueAt } from '../../source/node';
import { endInFailure } from '../shared/failure';
import { amountOf, tokens, validate, validateOrShow } from '../shared/validate';

const AS = decoders('pi', { shellText });
const STOPS = new Map<unknown, StopReason>([
  ['aborted', 'interrupted'],
  ['error', 'failed'],
  ['length', 'token-limit'],
]);

const entrySchema = z.object({ message: z.object({ role: z.string() }) });
const assistantSchema = z.object({ content: z.array(z.unknown()) });
const toolCallSchema = z.object({ id: z.string(), name: z.string() });
const toolResultSchema = z.object({ toolCallId: z.string() });
const costSchema = z.object({ total: z.number().nullish() }).nullish();
const usageSchema = z.object({
  input: tokens,
  output: tokens,
  cacheRead: tokens,
  cacheWrite: tokens,
  cost: costSchema,
});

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
  } else builder.note(block, oneLine(type ?? 'Block without a type', 60));
}

function readUsage(builder: Builder, round: Round, message: Node): void {
  const node = message.at('usage');
  if (!node.exists) return;
  const isValid = validate(builder, node, usageSchema, 'usage', round) !== undefined;
  const parts = ['input', 'output', 'cacheRead', 'cacheWrite'].map((key) => amountOf(node.at(key)));
  const [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens] = parts;
  const costUsd = amountOf(node.at('cost', 'total'));
  builder.setUsage(round, { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd });
  const total = node.at('totalTokens');
  const sum = parts.reduce<number>((sofar, part) => sofar + (part ?? 0), 0);
  // A response that broke off may have parts and no total. Outside Anthropic's API, the total is the provider's,
  // and may hold reasoning that the output doesn't.
  const mayExceed = (message.at('api').string ?? 'anthropic-messages') !== 'anthropic-messages';
  if (isValid && total.number) builder.claimTotal(total, { what: 'tokens', sum, mayExceed });
}

function readStop(builder: Builder, round: Round, message: Node): void {
  const stop = message.at('stopReason');
  const reason = STOPS.get(stop.value) ?? 'finished';
  builder.turn.responded(round.calls.length === 0);
  builder.turn.responseEnded(round, reason, stop);
  if (reason === 'failed') endInFailure(builder, 'request', stop, 'API error', message.at('errorMessage'));
  if (reason !== 'interrupted') return;
  builder.marker(stop, 'interruption', 'Interrupted by the user');
  builder.turn.abortedEarlier();
}

function readAssistant(builder: Builder, entry: Node, message: Node): void {
  if (!validateOrShow(builder, message, assistantSchema, 'assistant message')) return;
  const round = builder.round(entry, { model: message.at('model').string });
  builder.turn.movedOn(round);
  // The message is stamped when its request is sent, and the entry when the response has ended.
  const at = epochMs(message.at('timestamp').value);
  const { now } = builder.clock;
  if (at !== null && now !== null) builder.clock.time(round, { at, durationMs: now - at, basis: 'elapsed' });
  for (const block of message.at('content').items()) readBlock(builder, block);
  readUsage(builder, round, message);
  readStop(builder, round, message);
}

function readToolResult(builder: Builder, message: Node): void {
  if (!validateOrShow(builder, message, toolResultSchema, 'tool result')) return;
  const status = message.at('isError').value === true ? 'error' : 'ok';
  builder.result(message, message.at('toolCallId'), { status, output: message.at('content') });
}

function shellText(message: unknown): string {
  const [command, output, exitCode] = ['command', 'output', 'exitCode'].map((key) => valueAt(message, key));
  const ending = typeof exitCode === 'number' && exitCode !== 0 && `Exit code ${exitCode}`;
  return [command, output, ending].filter((part) => typeof part === 'string' && part).join('\n');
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
  else if (role === 'toolResult') readToolResult(builder, message);
  else if (role === 'bashExecution') builder.marker(entry, 'command', 'Shell command', message.via(AS.shellText));
  else if (role === 'custom' || role === 'hookMessage') readCustomMessage(builder, message);
  else if (role === 'user') {
    if (builder.turn.hasOpenCalls) builder.clock.markWait();
    builder.turn.personSpoke(builder.user(entry, message.at('content')));
  } else if (role !== undefined) builder.note(entry, oneLine(role, 60));
}
