// How a response ends and what it cost, which OpenAI's two APIs and their imitators tell in the same ways.
import * as z from 'zod';
import { oneLine, quote } from '../../display/text';
import { Fragments, readBody, refsOf } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Call, Round } from '../../model/events';
import type { Node } from '../../source/node';
import { amountOf, isJson, tokens, validate } from '../shared/validate';

const usageSchema = z.object({
  prompt_tokens: tokens,
  completion_tokens: tokens,
  input_tokens: tokens,
  output_tokens: tokens,
  total_tokens: tokens,
});

/** xAI states a cost as a whole number of these. */
const TICKS_PER_USD = 1e10;

/** A later report replaces an earlier one: some providers repeat it on every chunk. */
export function readOpenAiUsage(builder: Builder, round: Round, node: Node): void {
  if (!node.exists) return;
  validate(builder, node, usageSchema, 'usage', round);
  const { trace } = builder;
  const input = amountOf(node.at('prompt_tokens')) ?? amountOf(node.at('input_tokens'));
  const output = amountOf(node.at('completion_tokens')) ?? amountOf(node.at('output_tokens'));
  const detail = (chat: string, responses: string, key: string): number | undefined =>
    node.at(chat, key).number ?? node.at(responses, key).number;
  const inputDetail = (key: string): number | undefined => detail('prompt_tokens_details', 'input_tokens_details', key);
  const ticks = node.at('cost_in_usd_ticks').number;
  const isFirstReport = round.usage === null;
  builder.setUsage(round, {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens: inputDetail('cached_tokens') ?? node.at('prompt_cache_hit_tokens').number,
    cacheWriteTokens: inputDetail('cache_write_tokens'),
    costUsd: node.at('cost').number ?? (ticks === undefined ? undefined : ticks / TICKS_PER_USD),
  });
  trace.usageNotes.add('Totals add up the last usage that each response reports. Input includes cached tokens.');

  const total = amountOf(node.at('total_tokens'));
  if (input === null || output === null || !total) return;
  if (total > input + output) {
    trace.usageIsLowerBound = true;
    const reasoning = detail('completion_tokens_details', 'output_tokens_details', 'reasoning_tokens');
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
export function reportProviderError(builder: Builder, error: Node): void {
  const text = [error.at('message'), error].find((node) => node.string);
  const { value } = error.at('code').exists ? error.at('code') : error.at('type');
  const code = typeof value === 'number' || (typeof value === 'string' && value !== 'error') ? String(value) : '';
  const suffix = code && ` (${oneLine(code, 60)})`;
  const event = builder.marker(error, 'error', `Provider error${suffix}`, text ?? error);
  const reason = text?.string ? `: ${quote(text.string, 160)}` : ', and gave no message';
  builder.fault('provider-error', text ?? error, `The provider failed this response${suffix}${reason}.`, { event });
}

export function reportTokenLimit(builder: Builder, reason: Node): void {
  const event = builder.marker(reason, 'interruption', 'Stopped at the token limit');
  const message = `The response stopped at the token limit (${quote(reason.string ?? '')}), so its end is missing.`;
  builder.fault('output-truncated', reason, message, { event });
}

/** For a call that takes JSON, after a normal stop. Without `text`, the arguments are read again from the file. */
export function checkArguments(builder: Builder, call: Call, text: unknown = readBody(call.input)): void {
  if (typeof text !== 'string' || text.trim() === '' || isJson(text)) return;
  const refs = refsOf(call.input);
  const merged = call.input instanceof Fragments && refs.length > 1 ? `, merged from ${refs.length} fragments,` : '';
  const message = `The arguments of the ${quote(call.name)} call${merged} are not JSON, so the tool can't be run: ${quote(text)}.`;
  builder.fault('invalid-arguments', refs.at(-1) ?? call.ref, message, { event: call });
}

/** A response holds no results, so its calls are never open and the pairing can't see an id that it uses twice. */
export function noteCallId(builder: Builder, seen: Map<string, Call>, call: Call): void {
  if (call.callId === null) return;
  const first = seen.get(call.callId);
  if (first) builder.trace.facts.duplicateCalls.push({ call, first });
  else seen.set(call.callId, call);
}
