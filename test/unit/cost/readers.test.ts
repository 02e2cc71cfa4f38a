// What the readers record for prices: one-hour cache writes, hosted searches, and totals by model.
import { expect, test } from 'vitest';
import { ownPricesOf } from '../../../src/core/config/prices';
import { summaryOf } from '../../../src/core/views/summary';
import { checked } from '../../support/runs';
import { jsonLines, sampleText } from '../../support/traces';

const M = 1_000_000;
const PRICES = {
  large: { input: 10, output: 40, cacheRead: 1, cacheWrite: 12, cacheWrite1h: 20, webSearch: 500 },
  small: { input: 1, output: 2, webSearch: 1000 },
  plain: { input: 1, output: 2 },
};

function summaryAtOwnPrices(file: string | object): ReturnType<typeof summaryOf> {
  const { trace } = checked(file);
  trace.ownPrices = ownPricesOf(undefined, PRICES);
  return summaryOf(trace);
}

const usage = {
  input_tokens: 0,
  output_tokens: 0,
  cache_creation_input_tokens: 3 * M,
  cache_creation: { ephemeral_5m_input_tokens: M, ephemeral_1h_input_tokens: 2 * M },
};
const message = {
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'large',
  content: [],
  stop_reason: 'end_turn',
  usage,
};

test("an Anthropic response's one-hour writes and searches have their own prices", () => {
  const searching = { ...usage, server_tool_use: { web_search_requests: 2 } };
  expect(summaryAtOwnPrices({ ...message, usage: searching }).cost).toMatchObject({
    usd: 12 + 40 + 1,
    isLowerBound: false,
  });
  const { cost } = summaryAtOwnPrices({ ...message, model: 'plain', usage: searching });
  expect(cost).toMatchObject({ usd: 3, isLowerBound: true });
  expect(cost.notes).toContain('No price is known for the web searches of plain (1 round).');
});

test("OpenAI's searches are billed, and its visits to pages are not", () => {
  const output = ['search', 'open_page', 'search'].map((type, index) => ({
    id: `ws_${index}`,
    type: 'web_search_call',
    status: 'completed',
    action: { type },
  }));
  const response = {
    object: 'response',
    status: 'completed',
    model: 'small',
    output,
    usage: { input_tokens: M, output_tokens: 0 },
  };
  expect(summaryAtOwnPrices(response).cost.usd).toBe(1 + 2);
});

test("a Claude Code stream is priced from its results' running totals by model", () => {
  const result = (outputTokens: number, ofTurn: object): object => ({
    type: 'result',
    subtype: 'success',
    session_id: 's',
    total_cost_usd: 99,
    usage: ofTurn,
    modelUsage: {
      large: { inputTokens: 0, outputTokens, cacheCreationInputTokens: 3 * M },
      small: { inputTokens: M, outputTokens: 0, webSearchRequests: 1 },
    },
  });
  const init = { type: 'system', subtype: 'init', session_id: 's', model: 'large', tools: [] };
  const records = [init, result(M, usage), result(2 * M, { input_tokens: 0, output_tokens: M })];
  expect(summaryAtOwnPrices(jsonLines(records))).toMatchObject({
    estimatedCostUsd: 12 + 40 + 80 + 1 + 1,
    cost: { usd: 99, isEstimate: false },
  });
});

test('Copilot CLI, whose rounds record only output, is priced from its totals', () => {
  const { trace } = checked(sampleText('formats/copilot-cli.jsonl'));
  trace.ownPrices = ownPricesOf(undefined, { '*': { input: M, output: M } });
  const { cost, usage: totals } = summaryOf(trace);
  expect(trace.rounds.every((round) => (round.usage?.inputTokens ?? null) === null)).toBe(true);
  expect(cost.usd).toBe(totals.inputTokens! + totals.outputTokens!);
});
