import { expect, test, vi } from 'vitest';
import { runQuery } from '../../../src/core/views';
import { ledgersIn } from '../../../src/core/views/context/subject';
import type { Inspection } from '../../../src/core/views/inspection';
import { highlightsOf } from '../../../src/core/views/overview';
import { assistant, type Fields, log, text, user } from '../../support/claude-records';
import { builtRun } from '../../support/built-run';
import { SONNET } from '../../support/context-run';
import { requestLog } from '../../support/request-log';
import { CHAT, span } from '../../support/spans';
import { jsonLines, read } from '../../support/traces';

interface Second {
  read?: number;
  seconds?: number;
  model?: string;
  isHour?: boolean;
  between?: Fields;
}

/** A round that caches 40,000 tokens, and one whose prompt is 41,000. */
function twoRounds({
  read: cached = 0,
  seconds = 10,
  model = SONNET,
  isHour,
  between = user('Go on.'),
}: Second): Inspection {
  const usage = (fromCache: number, written: number): Fields => ({
    input_tokens: 3,
    output_tokens: 5,
    cache_read_input_tokens: fromCache,
    cache_creation_input_tokens: written - 3,
    cache_creation: { ephemeral_1h_input_tokens: isHour ? written - 3 : 0 },
  });
  const at = (second: number): Fields => ({ timestamp: new Date(Date.UTC(2026, 0, 1) + second * 1000).toISOString() });
  return read(
    log([
      user('Start.', at(0)),
      assistant('m1', text('One'), { model: SONNET, usage: usage(0, 40_000) }, at(0)),
      { ...between, ...at(seconds) },
      assistant('m2', text('Two'), { model, usage: usage(cached, 41_000 - cached) }, at(seconds)),
    ]),
  ).inspection;
}

const missesOf = async (run: Inspection) => (await runQuery(run, 'profile', {})).cacheMisses;
const highlighted = async (run: Inspection): Promise<string[]> => (await highlightsOf(run)).map((each) => each.text);
const COMPACTION = { type: 'system', subtype: 'compact_boundary' };

test.each<[string, Second, number, number]>([
  ['model-changed', { model: 'claude-haiku-4-5', seconds: 600 }, 40_000, 0.046],
  ['expired', { seconds: 301 }, 40_000, 0.138],
  ['prefix-changed', { seconds: 299, read: 15_000 }, 25_000, 0.08625],
  ['prefix-changed', { seconds: 600, isHour: true }, 40_000, 0.228],
  ['expired', { seconds: 3700, isHour: true }, 40_000, 0.228],
  ['compaction', { seconds: 600, between: COMPACTION }, 40_000, 0.138],
])('%s: %j', async (cause, second, tokens, usd) => {
  expect(await missesOf(twoRounds(second))).toMatchObject([
    { round: 2, line: 4, cause, tokens, extraCostUsd: expect.closeTo(usd, 4) as number, firstDifference: null },
  ]);
});

test('paying twice for the last few messages is no miss', async () => {
  expect(await missesOf(twoRounds({ read: 33_000 }))).toEqual([]);
});

test('a prompt that was never cached is no miss, and an automatic cache gives no cause', async () => {
  const run = builtRun((main) => {
    for (const cacheReadTokens of [0, 0, 12_000, 0]) main.spend({ inputTokens: 20_000, cacheReadTokens }, SONNET);
  }, 'included');
  expect(await missesOf(run)).toMatchObject([{ round: 4, tokens: 12_000, cause: 'unknown' }]);
  expect(await highlighted(run)).toEqual([]);
});

test('a miss is a highlight and is in the hover of its round, unless a compaction caused it', async () => {
  const run = twoRounds({ seconds: 480 });
  const words = 'the cache expired after 8 min; 40,000 tokens paid for again (≈$0.14 extra)';
  expect(await highlighted(run)).toEqual([
    'Cache miss in round 2 (≈$0.14 extra): the cache expired after 8 min; 40,000 tokens paid for again',
  ]);
  const { facts } = await runQuery(run, 'hover', { id: run.trace.rounds[1]?.id });
  expect(facts).toContainEqual({ label: 'Cache miss', value: words });
  expect(await highlighted(twoRounds({ between: COMPACTION }))).toEqual([]);
});

test('logged requests show the first line that differs', async () => {
  const { inspection } = read(requestLog());
  const [miss] = await missesOf(inspection);
  expect(miss).toMatchObject({ round: 3, cause: 'prefix-changed', firstDifference: 'system' });
  const { before, after, difference } = await runQuery(inspection, 'requestDiff', { id: miss?.event });
  const lines = [before, after].map((side) => side.split('\n')[(difference?.line ?? 0) - 1]?.trim());
  expect(lines).toEqual(['The time is 10:00.', 'The time is 10:01.']);
});

test('new messages, a moved cache mark and another token limit are no change of the prefix', async () => {
  const { inspection } = read(requestLog(['10:00', '10:00', '10:00']));
  expect(await missesOf(inspection)).toMatchObject([{ round: 3, cause: 'unknown', firstDifference: null }]);
});

test('a request that continues a stored response is not whole, so it is not compared', async () => {
  const { inspection } = read(requestLog().replaceAll('"max_tokens"', '"previous_response_id":"resp_1","max_tokens"'));
  expect(await missesOf(inspection)).toMatchObject([{ round: 3, firstDifference: null }]);
});

/** Two chat spans, of which the second reads nothing from the cache. */
function chatSpans(instructions: string, question: string): string {
  const parts = (content: string): object[] => [{ type: 'text', content }];
  const said = (role: string, content: string): object => ({ role, parts: parts(content) });
  const chat = (system: string, messages: object[], cached: number): object => ({
    ...CHAT,
    'gen_ai.request.model': SONNET,
    'gen_ai.system_instructions': JSON.stringify(parts(system)),
    'gen_ai.input.messages': JSON.stringify(messages),
    'gen_ai.usage.input_tokens': 30_000 + messages.length,
    'gen_ai.usage.cache_read.input_tokens': cached,
  });
  const history = [said('user', question), said('assistant', 'Low.'), said('user', 'And later?')];
  return jsonLines([
    span('a', '', [0, 10], chat('It is 10:00.', [said('user', 'The tide?')], 30_000)),
    span('b', '', [20, 30], chat(instructions, history, 0)),
  ]);
}

test.each([
  ['It is 10:01.', 'The tide?', 'system[0].content: "It is 10:01."'],
  ['It is 10:00.', 'The wind?', 'messages[0].parts[0].content: "The wind?"'],
])('spans that hold their input show the first line that differs: %s %s', async (instructions, question, line) => {
  const { inspection } = read(chatSpans(instructions, question));
  const [miss] = await missesOf(inspection);
  expect(miss).toMatchObject({ round: 2, cause: 'prefix-changed' });
  const { after, difference } = await runQuery(inspection, 'requestDiff', { id: miss?.event });
  expect(after.split('\n')[(difference?.line ?? 0) - 1]).toBe(line);
});

test("the highlights use the inspection's prices, and leave it their ledgers", async () => {
  const inspection = twoRounds({ seconds: 600 });
  const ratesOf = vi.spyOn(inspection.pricing, 'ratesOf');
  expect(await highlightsOf(inspection)).toMatchObject([{ kind: 'cache-miss' }]);
  expect(ratesOf).toHaveBeenCalledWith(inspection.trace.rounds[1]);
  // Ledgers that were drawn up anew would lack this round.
  inspection.trace.rounds[1]!.usage = null;
  expect(ledgersIn(inspection).get(inspection.trace.main)?.prompts).toHaveLength(2);
});
