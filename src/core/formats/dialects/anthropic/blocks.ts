// Content blocks in Anthropic's shape, which many harnesses store as they are.
import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { Call, Round, TraceEvent } from '../../../model/events';
import type { ResultInput } from '../../../model/inputs';
import type { CallStatus } from '../../../model/values';
import type { UsageInput } from '../../../model/usage';
import { decoders } from '../../../source/decoders';
import { asString, isObject, type Node, numberOf, valueAt } from '../../../source/node';
import { itemsOf } from '../../shared/sections';
import { goodAmounts, tokens, validate, validateOrShow } from '../../shared/validate';

export const contentSchema = z.custom(
  (value) => typeof value === 'string' || Array.isArray(value),
  'a text or a list of blocks',
);
const ATTACHMENTS = /^(?:document|search_result|container_upload|mcp_tool_listing|tool_addition|tool_removal)$/;
const OTHER_CALL_ID = /^tool(?:Use|Call)I[dD]$/;
const textSchema = z.object({ text: z.string() });
const toolUseSchema = z.object({ id: z.string(), name: z.string() });
const toolResultSchema = z.object({ tool_use_id: z.string() });
const usageSchema = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
});

/** Where a harness departs from the provider. */
export interface BlockOptions {
  /** False for responses and scripts, which hold no results. */
  expectsResults?: boolean;
  /** Tells a refusal or a call that never ran from a failure, by the result's content. */
  statusOfError?: (content: Node) => CallStatus;
}

/** It runs for every response, so it makes no `Node`. */
function countAt(usage: unknown, group: string, name: string): number | undefined {
  const count = valueAt(usage, group, name);
  return Number.isSafeInteger(count) && Number(count) >= 0 ? Number(count) : undefined;
}

export function readUsage(builder: Builder, node: Node, round?: Round): UsageInput {
  const usage = node.exists ? (validate(builder, node, usageSchema, 'usage', round) ?? goodAmounts(node)) : undefined;
  return {
    inputTokens: usage?.input_tokens,
    outputTokens: usage?.output_tokens,
    cacheReadTokens: usage?.cache_read_input_tokens,
    cacheWriteTokens: usage?.cache_creation_input_tokens,
    hourCacheWriteTokens: countAt(node.value, 'cache_creation', 'ephemeral_1h_input_tokens'),
    webSearches: countAt(node.value, 'server_tool_use', 'web_search_requests'),
  };
}

/** An item of `usage.iterations` whose tokens are billed, but are not in the figures of its response. */
export function isSideStep(step: Node): boolean {
  const type = step.at('type').value;
  return type === 'advisor_message' || type === 'compaction';
}

function readToolUse(builder: Builder, block: Node, options: BlockOptions, round: Round | null): Call | null {
  const use = validateOrShow(builder, block, toolUseSchema, 'tool call');
  if (!use) return null;
  const isHosted = block.at('type').string !== 'tool_use';
  return builder.call(block, {
    id: block.at('id'),
    name: use.name,
    input: block.at('input'),
    round,
    expectsResult: !isHosted && (options.expectsResults ?? true),
    extra: isHosted ? { hosted: true } : undefined,
  });
}

/** The results of the provider's own tools as text, without their encrypted bulk. Other shapes stay as they are. */
function readableHostedResult(content: unknown): unknown {
  const isSearchHit = (hit: unknown): boolean => valueAt(hit, 'type') === 'web_search_result';
  if (Array.isArray(content) && content.length > 0 && content.every(isSearchHit)) {
    const hits = content.map((hit) => itemsOf(['title', 'url', 'page_age'].map((key) => valueAt(hit, key))));
    return hits.map((lines) => lines.join('\n')).join('\n\n');
  }
  if (valueAt(content, 'type') === 'advisor_result') return valueAt(content, 'text');
  if (!isObject(content) || typeof content.stdout !== 'string' || valueAt(content, 'content', 0)) return content;
  const exit = numberOf(content.return_code);
  return itemsOf([content.stdout, content.stderr, exit ? `Exit code ${asString(content.return_code)}` : ''])
    .filter(Boolean)
    .join('\n');
}

const AS = decoders('anthropic.hosted', { readableHostedResult });

function readToolResult(builder: Builder, block: Node, options: BlockOptions): TraceEvent | null {
  // A harness such as Amp names the call in its own way, and the result is then not broken, but not understood.
  if (!block.at('tool_use_id').exists && Object.keys(block.value ?? {}).some((key) => OTHER_CALL_ID.test(key)))
    return builder.unknown(block, 'Tool result');
  if (!validateOrShow(builder, block, toolResultSchema, 'tool result')) return null;
  const output = block.at('content');
  // A hosted tool has no flag: its content is an error object instead.
  const isHosted = block.at('type').value !== 'tool_result';
  const failed =
    block.at('is_error').value === true ||
    block.at('status').value === 'failed' ||
    output.at('type').string?.endsWith('_error') === true ||
    (isHosted && Boolean(output.at('return_code').number));
  const id = block.at('tool_use_id');
  const call = builder.findCall(id.string);
  const isRunning = call !== undefined && block.at('status').value === 'running';
  const status = failed ? (options.statusOfError?.(output) ?? 'error') : 'ok';
  const result: ResultInput = isRunning
    ? { status: 'unknown' }
    : { status, output: isHosted ? output.via(AS.readableHostedResult) : output };
  if (isRunning) {
    const { host } = builder;
    builder.host = call;
    builder.step(block, 'Result so far', output);
    builder.host = host;
  }
  // A call that was said to be still running may be answered again.
  const wasRunning = call?.resultRef && call.status === 'unknown' && !call.output;
  return wasRunning ? builder.finish(call, block, result) : builder.result(block, id, result);
}

/** One model declined, and what follows is another's. */
function readFallback(builder: Builder, block: Node, round: Round | null): TraceEvent {
  const [from, to] = [block.at('from', 'model').string, block.at('to', 'model').string];
  if (round) builder.setModel(round, to);
  const label = `${oneLine(from ?? 'The model', 60)} declined, and ${oneLine(to ?? 'another', 60)} took over`;
  return builder.marker(block, 'model-change', label);
}

/** Reads one whole block, and returns its event: for a result, the call that it answers. */
export function readBlock(
  builder: Builder,
  block: Node,
  role: 'user' | 'assistant',
  options: BlockOptions = {},
  round: Round | null = builder.current,
): TraceEvent | null {
  const type = block.at('type').string ?? 'block without a type';
  const say = (content: Node): TraceEvent => builder[role === 'user' ? 'user' : 'text'](block, content);
  if (type === 'text') return validateOrShow(builder, block, textSchema, 'text block') ? say(block.at('text')) : null;
  if (type.endsWith('tool_use')) return readToolUse(builder, block, options, round);
  if (type.endsWith('tool_result')) return readToolResult(builder, block, options);
  if (type === 'thinking' && block.at('thinking').string) return builder.reasoning(block, block.at('thinking'));
  if (type === 'thinking') return builder.reasoning(block, null, { sealed: 'hidden' });
  if (type === 'redacted_thinking') return builder.reasoning(block, null, { sealed: 'redacted' });
  if (type === 'compaction') return builder.marker(block, 'compaction', 'Context compacted', block.at('content'));
  if (type === 'fallback') return readFallback(builder, block, round);
  if (type === 'image') return say(block);
  return ATTACHMENTS.test(type) ? builder.note(block, type) : builder.unknown(block, type);
}
