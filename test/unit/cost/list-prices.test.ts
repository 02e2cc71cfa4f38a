// These ask only for prices of the past, and for ratios, so that a newer list leaves them true.
import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { listPriceOf } from '../../../src/core/analysis/cost/list-prices';
import { runCost } from '../../../src/core/analysis/cost/run-cost';
import { amend } from '../../../src/core/model/events';
import type { UsageInput } from '../../../src/core/model/usage';
import type { Inspection } from '../../../src/core/views/inspection';
import { builtRun } from '../../support/built-run';

const DAY = '2026-02-10T10:00:00Z';

function runOf(model: string, usage: UsageInput, startedAt = DAY): Inspection {
  return builtRun((main) => {
    main.builder.trace.startedAt = startedAt;
    main.spend(usage, model);
  });
}

test.each([
  ['claude-sonnet-4-5', 1000],
  ['claude-sonnet-4-5', 140_000],
  ['claude-sonnet-4-5', 140_001],
  ['gemini-2.5-pro', 300_000],
  ['gpt-4o', 1000],
])('%s with %d fresh tokens costs what the library says', (model, inputTokens) => {
  const run = runOf(model, { inputTokens, cacheReadTokens: 50_000, cacheWriteTokens: 10_000, outputTokens: 700 });
  const usage = {
    input_tokens: inputTokens + 60_000,
    cache_read_tokens: 50_000,
    cache_write_tokens: 10_000,
    output_tokens: 700,
  };
  const expected = calcPrice(usage, model, { timestamp: new Date(DAY) });
  expect(runCost(run.pricing).usd).toBeCloseTo(expected!.total_price, 9);
});

test("prices are those of the run's day, and a long prompt's tier is not a total's", () => {
  const long = { inputTokens: 400_000, outputTokens: 0 };
  const [before, after] = [DAY, '2026-04-01T10:00:00Z'].map((day) =>
    runCost(runOf('claude-opus-4-6', long, day).pricing),
  );
  expect([before?.usd, after?.usd]).toEqual([4, 2]);
  expect(before?.notes[1]).toBe(
    'Estimated at the list prices of Anthropic on 2026-02-10. A subscription pays differently.',
  );

  const total = runOf('claude-opus-4-6', {});
  total.trace.main.tally.usage.inputTokens = long.inputTokens;
  expect(runCost(total.pricing).usd).toBe(2);

  const turn = runOf('claude-opus-4-6', long);
  for (const round of turn.trace.rounds) amend(round, { sumsRequests: true });
  expect(runCost(turn.pricing).usd).toBe(2);
});

test.each([
  ['claude-sonnet-4-5-20250929', 'Anthropic'],
  ['claude-sonnet-4-5[1m]', 'Anthropic'],
  ['litellm_proxy/gpt-4o', 'OpenAI'],
  ['models/gemini-2.5-pro', 'Google'],
  ['anthropic/claude-sonnet-4.5', 'OpenRouter'],
  ['openrouter/openai/gpt-4o', 'OpenRouter'],
  ['azure/gpt-4o', 'Microsoft Azure'],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'AWS Bedrock'],
  ['bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'AWS Bedrock'],
])('%s has the prices of %s', (model, provider) => {
  expect(listPriceOf(model, new Date(DAY))?.tariff.source).toBe(provider);
});

test.each([
  'deepseek-r1:8b',
  'deepseek-r1-distill-qwen-7b',
  'ollama/deepseek-r1',
  'hosted_vllm/gpt-4o',
  'openai/gpt-oss-20b',
  'meta-llama/llama-4-maverick',
  'openai/my-own-model',
  'minimax/minimax-m2:free',
  'claude-opus-4-6-fast',
  '<synthetic>',
  'test',
  '',
])('"%s" has no list price', (model) => {
  expect(listPriceOf(model, new Date(DAY))).toBeNull();
});

test('a model that the user hosts has no list price, whatever its name', () => {
  const run = runOf('deepseek-r1', { inputTokens: 10, outputTokens: 10 });
  run.trace.traits.selfHosted = true;
  expect(runCost(run.pricing)).toMatchObject({ usd: null, unpricedModels: ['deepseek-r1'] });
});

test('a context window is the listed one, or the long one that the name asks for', () => {
  const { pricing } = runOf('gpt-4o', {});
  const windows = ['gpt-4o', 'claude-sonnet-4-5[1m]', 'test'].map((model) => pricing.contextWindowOf(model));
  expect(windows).toEqual([128_000, 1_000_000, null]);
});
