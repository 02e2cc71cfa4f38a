import { describe, expect, test } from 'vitest';
import type { CacheAccounting } from '../../../src/core/model/values';
import type { Inspection } from '../../../src/core/views/inspection';
import { usageSeries } from '../../../src/core/views/usage/series';
import { usageTables } from '../../../src/core/views/usage/tables';
import { outputSizes, toolRows } from '../../../src/core/views/usage/tools';
import type { UsageSeries } from '../../../src/core/views/usage/types';
import { type Agent, builtRun } from '../../support/built-run';
import { answer, item, meta, prompt, rollout } from '../../support/codex';
import { read, readSample } from '../../support/traces';

const USAGE = { inputTokens: 1000, cacheReadTokens: 600, cacheWriteTokens: 100, outputTokens: 50 };
const PRICE = { input: 10, output: 40, cacheRead: 1, cacheWrite: 20 };

function series(run: Inspection, more: Partial<Parameters<typeof usageSeries>[1]> = {}): UsageSeries {
  return usageSeries(run, { agent: 'main', columns: 300, ...more });
}

test.each<[CacheAccounting, number | null, number | null, number | null]>([
  ['separate', 1000, 1700, 0.0146],
  ['included', 300, 1000, 0.0076],
  ['unknown', null, null, 0.0076],
])('with %s cache accounting, nothing is counted twice', (accounting, freshTokens, contextTokens, estimatedUsd) => {
  const run = builtRun((main) => main.spend(USAGE), accounting, { large: PRICE });
  expect(series(run).columns).toMatchObject([
    {
      inputTokens: 1000,
      freshTokens,
      contextTokens,
      estimatedUsd: estimatedUsd && (expect.closeTo(estimatedUsd, 9) as number),
      costUsd: null,
    },
  ]);
});

test('each model has its recorded cost and the estimate for its other rounds', () => {
  const fill = (main: Agent): void => {
    main.spend({ ...USAGE, costUsd: 0.5 });
    main.spend(USAGE);
    main.spend(USAGE, 'small');
  };
  expect(usageTables(builtRun(fill, 'separate', { large: PRICE })).models.rows).toMatchObject([
    { name: 'large', rounds: 2, costUsd: 0.5, estimatedUsd: expect.closeTo(0.0146, 9) as number, lacksCost: false },
    { name: 'small', rounds: 1, costUsd: null, estimatedUsd: null, lacksCost: true },
  ]);
});

test("a round with a search and no counts costs at least the search's price", () => {
  const model = { type: 'turn_context', payload: { model: 'gpt-5' } };
  const run = read(rollout(meta(), model, prompt('Go.'), item({ type: 'web_search_call' }), answer('Done.')));
  expect(series(run.inspection).columns).toMatchObject([{ estimatedUsd: 0.01, lacksCost: true, inputTokens: null }]);
});

describe('by round', () => {
  const cached = (cacheReadTokens: number): object => ({ inputTokens: 10, cacheReadTokens });

  test('a cache miss is marked, but not a dip, a failed request or a compaction', () => {
    const run = builtRun((main) => {
      for (const tokens of [900, 0, 8000]) main.spend(cached(tokens));
      main.spend({ inputTokens: 1010, cacheReadTokens: 7000 });
      main.spend({ inputTokens: 0, cacheReadTokens: 0 });
      main.spend({ inputTokens: 6010, cacheReadTokens: 2000 });
      main.compaction();
      main.spend({ inputTokens: 5000, cacheReadTokens: 0 });
      main.compaction();
    });
    const { columns, lastCompaction, peakContextTokens } = series(run);
    expect(columns.flatMap(({ cacheMiss }) => cacheMiss ?? [])).toEqual([
      { id: 5, text: 'the trace does not show why; 6,010 tokens paid for again' },
    ]);
    expect(columns.filter(({ compaction }) => compaction)).toMatchObject([{ number: 7, compaction: 6 }]);
    expect([lastCompaction, peakContextTokens]).toEqual([8, 8010]);
  });

  test("each agent's context is its own", () => {
    const run = builtRun((main) => {
      main.spend(cached(8000));
      main.subAgent(main.call(null, null)).spend(cached(0));
      main.spend(cached(8100));
    });
    expect(series(run).columns.map(({ contextTokens }) => contextTokens)).toEqual([8010, 8110]);
    expect(series(run, { agent: 'all' }).columns.map(({ cacheMiss }) => cacheMiss)).toEqual(Array(3).fill(undefined));
    const [, helper] = usageTables(run).agents.rows;
    expect(series(run, { agent: helper!.choice! }).columns).toMatchObject([{ label: 'Round 1 of helper' }]);
  });

  test('a long run is binned into means, and keeps its totals and marks', () => {
    const run = builtRun((main) => {
      for (let round = 1; round <= 10_001; round++) {
        main.spend({ inputTokens: round, outputTokens: 4, cacheReadTokens: round === 5000 ? 0 : 2000 });
      }
    });
    const { columns, roundsPerColumn, total } = series(run, { columns: 101 });
    expect([columns.length, roundsPerColumn, total.outputTokens]).toEqual([101, 100, 40_004]);
    expect(columns[1]).toMatchObject({ label: 'Rounds 101–200', id: 199, inputTokens: 151, outputTokens: 4 });
    expect(columns.at(-1)).toMatchObject({ rounds: 1, inputTokens: 10_001, outputTokens: 4 });
    expect(columns.filter(({ cacheMiss }) => cacheMiss)).toMatchObject([{ number: 4901, cacheMiss: { id: 4999 } }]);
    expect(JSON.stringify(series(run)).length).toBeLessThan(100_000);
  });
});

test('the tables add up to the totals of a session with a sub-agent', () => {
  const { inspection, summary, trace } = readSample('claude-code-session.jsonl');
  const { models, agents } = usageTables(inspection);
  const sum = (values: (number | null)[]): number => values.reduce<number>((all, value) => all + (value ?? 0), 0);
  expect(agents.rows).toHaveLength(2);
  for (const { rows } of [models, agents]) {
    expect(sum(rows.map((row) => row.rounds))).toBe(summary.rounds);
    expect(sum(rows.map((row) => row.outputTokens))).toBe(summary.usage.outputTokens);
  }
  expect(sum(toolRows(trace).rows.map((row) => row.calls))).toBe(summary.toolCalls);
});

describe('by tool', () => {
  const { trace } = builtRun((main) => {
    main.call(0, 30, { output: 'ok' });
    main.call(0, 100, { status: 'error', output: 'café €' });
    main.call(0, null, { status: 'denied' });
    main.call(0, 0);
    main.call(0, 10);
    main.call(0, null, { name: 'Read', status: 'unknown' });
  });

  test('times cover the calls that have one, and the rest stays unknown', () => {
    expect(toolRows(trace).rows).toMatchObject([
      {
        calls: 5,
        failedCalls: 2,
        firstFailure: 1,
        timedCalls: 4,
        totalMs: 140,
        medianMs: 20,
        slowestMs: 100,
        slowest: 1,
      },
      { name: 'Read', calls: 1, failedCalls: null, totalMs: null, medianMs: null, slowest: null },
    ]);
  });

  test('output is measured in UTF-8 bytes', async () => {
    expect(await outputSizes(trace)).toEqual([{ tool: 0, bytes: 11, largest: 1 }]);
  });

  test('measuring lets other work in, and stops when it is told to', async () => {
    const output = 'é'.repeat(4_000_000);
    const long = builtRun((main) => Array.from({ length: 20_000 }, () => main.call(0, 1, { output })));
    const stop = new AbortController();
    setImmediate(() => stop.abort(new Error('Enough.')));
    await expect(outputSizes(long.trace, stop.signal)).rejects.toThrow('Enough.');
  });
});
