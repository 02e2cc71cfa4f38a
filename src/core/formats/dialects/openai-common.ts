// Prompts, and how a response ends and what it cost, which OpenAI's two APIs and their imitators tell in the same ways.
import * as z from 'zod';
import { oneLine } from '../../display/text';
import { readBody, refsOf } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Call, Entry, Round, TraceEvent } from '../../model/events';
import type { StopReason } from '../../model/values';
import type { Node } from '../../source/node';
import { amountOf, tokens, validate } from '../shared/validate';

const COUNTS = ['prompt_tokens', 'completion_tokens', 'input_tokens', 'output_tokens', 'total_tokens'];
const usageSchema = z.object(Object.fromEntries(COUNTS.map((key) => [key, tokens])));

/** xAI states a cost as a whole number of these. */
const TICKS_PER_USD = 1e10;

/** A message that is not the model's. `otherwise` is the kind of marker for a role that neither API defines. */
export function readPrompt(builder: Builder, message: Node, otherwise: 'system' | 'info'): Entry {
  const [role = '', content] = [message.at('role').string, message.at('content')];
  if (role === 'user') return builder.user(message, content);
  if (role === 'system') return builder.marker(message, 'system', 'System prompt', content);
  if (role === 'developer') return builder.marker(message, 'system', 'Developer message', content);
  return builder.marker(message, otherwise, oneLine(role, 60), content.exists ? content : message);
}

/** A later report replaces an earlier one: some providers repeat it on every chunk. */
export function readOpenAiUsage(builder: Builder, round: Round, node: Node): void {
  if (!node.exists) return;
  validate(builder, node, usageSchema, 'usage', round);
  const { trace } = builder;
  const input = amountOf(node.at('prompt_tokens')) ?? amountOf(node.at('input_tokens'));
  const output = amountOf(node.at('completion_tokens')) ?? amountOf(node.at('output_tokens'));
  const inputDetails = node.first('prompt_tokens_details', 'input_tokens_details');
  const ticks = node.at('cost_in_usd_ticks').number;
  const isFirstReport = round.usage === null;
  builder.setUsage(round, {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens:
      inputDetails.at('cached_tokens').number ??
      node.first('prompt_cache_hit_tokens', 'cached_tokens', 'num_cached_tokens', 'cache_read_input_tokens').number,
    cacheWriteTokens:
      inputDetails.first('cache_write_tokens', 'cache_creation_input_tokens').number ??
      node.at('cache_creation_input_tokens').number,
    costUsd:
      node.at('cost').number ??
      node.at('cost', 'total_cost').number ??
      (ticks === undefined ? undefined : ticks / TICKS_PER_USD),
  });
  trace.usageNotes.add('Totals add up the last usage that each response reports. Input includes cached tokens.');

  const total = amountOf(node.at('total_tokens'));
  if (input === null || output === null || !total) return;
  if (total > input + output) {
    trace.usageIsLowerBound = true;
    const reasoning = node.first('completion_tokens_details', 'output_tokens_details').at('reasoning_tokens').number;
    trace.usageNotes.add(
      reasoning === total - input - output
        ? 'This provider counts reasoning tokens outside its output tokens, which are shown as it reports them.'
        : 'This provider reports more tokens in total than in input and output together.',
    );
  } else if (isFirstReport) {
    builder.claimTotal(node.at('total_tokens'), { what: 'tokens', sum: input + output, mayExceed: true });
  }
}

/** `error` is an object with a message and perhaps a code, or the message alone. */
export function failResponse(builder: Builder, round: Round, error: Node): void {
  const text = [error.at('message'), error].find((node) => node.string);
  const { value } = error.first('code', 'type');
  const code = typeof value === 'number' || (typeof value === 'string' && value !== 'error') ? String(value) : '';
  const event = builder.marker(error, 'error', `Provider error${code && ` (${oneLine(code, 60)})`}`, text ?? error);
  builder.saw.failure('request', text ?? error, event, text?.string, code);
  builder.turn.responseEnded(round, 'failed', error);
}

/** OpenAI's words, then those of compatible servers, some of which add a detail after a colon. */
const EARLY_STOPS: [StopReason, RegExp][] = [
  ['token-limit', /^(?:length|max_output_tokens|max_tokens)$/i],
  ['context-limit', /^(?:model_length|model_context_window_exceeded)$/i],
  ['refusal', /^(?:content_filter|refusal|sensitive|safety)\b/i],
  ['failed', /^(?:error|network_error|insufficient_system_resource)$|malformed_function_call$/i],
  ['interrupted', /^abort$/i],
];

const STOP_LABELS: Partial<Record<StopReason, string>> = {
  'token-limit': 'Stopped at the token limit',
  'context-limit': 'Stopped at the end of the context window',
  refusal: 'Stopped by the content filter',
  interrupted: 'Aborted by the server',
};

export function chatStopReasonOf(word: string | null | undefined): StopReason {
  if (!word || word === 'stop' || word === 'tool_calls') return 'finished';
  return EARLY_STOPS.find(([, words]) => words.test(word))?.[0] ?? 'finished';
}

/** Ends a response for the reason that `token` gives. Returns the row that tells of an early stop, if it was one. */
export function stopResponse(builder: Builder, round: Round, token: Node): TraceEvent | undefined {
  const reason = chatStopReasonOf(token.string);
  const label = STOP_LABELS[reason];
  const marker = label ? builder.marker(token, reason === 'refusal' ? reason : 'interruption', label) : undefined;
  builder.turn.responseEnded(round, reason, token, marker);
  return marker;
}

/** For a call that takes JSON, after a normal stop. Without `text`, the arguments are read again from the file. */
export function noteArguments(builder: Builder, call: Call, text: unknown = readBody(call.input)): void {
  if (typeof text === 'string') builder.saw.argumentText(call, text, refsOf(call.input).at(-1) ?? call.ref);
}

/** A response holds no results, so its calls are never open and the pairing can't see an id that it uses twice. */
export function noteCallId(builder: Builder, seen: Map<string, Call>, call: Call): void {
  if (call.callId === null) return;
  const first = seen.get(call.callId);
  if (first) builder.repeatsCallId(call, first);
  else seen.set(call.callId, call);
}
