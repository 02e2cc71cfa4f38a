import { describe, expect, test } from 'vitest';
import { amend, type Call } from '../../../src/core/model/events';
import { runQuery } from '../../../src/core/views';
import type { Frame, Profile } from '../../../src/core/views/context/types';
import type { Inspection } from '../../../src/core/views/inspection';
import { highlightsOf } from '../../../src/core/views/overview';
import { type Agent, builtRun } from '../../support/built-run';
import { NOWHERE, said, SONNET, toolCall } from '../../support/context-run';
import { formatSamples, readSample } from '../../support/traces';

const profileOf = (run: Inspection, agent?: number): Promise<Profile> => runQuery(run, 'profile', { agent });
const sum = (values: (number | null)[]): number => values.reduce<number>((all, value) => all + (value ?? 0), 0);

async function partsOf(fill: (main: Agent) => void): Promise<Record<string, number>> {
  const { parts, promptTokens } = await profileOf(builtRun(fill));
  expect(sum(parts.map(({ carriedTokens }) => carriedTokens))).toBe(promptTokens);
  return Object.fromEntries(
    parts.map(({ kind, tool, carriedTokens }) => [tool ? `${tool} ${kind}` : kind, carriedTokens]),
  );
}

function send(agent: Agent, ...prompts: number[]): void {
  for (const inputTokens of prompts) agent.spend({ inputTokens });
}

describe('the split', () => {
  test('shares the growth by size, and carries it until a compaction', async () => {
    let read: Call | undefined;
    const fill = (main: Agent): void => {
      send(main, 1000);
      said(main, 'text', 50);
      read = toolCall(main, 'Read', 50, 400);
      send(main, 2000, 2000, 2000);
      main.compaction();
      send(main, 1500);
      said(main, 'user', 10);
      send(main, 1530);
    };
    expect(await partsOf(fill)).toEqual({
      start: 7000,
      answer: 300,
      'Read arguments': 300,
      'Read result': 2400,
      prompt: 30,
    });
    const run = builtRun(fill);
    expect((await profileOf(run)).largest[0]).toMatchObject({
      event: read?.id,
      addedTokens: 800,
      rounds: 3,
      carriedTokens: 2400,
    });
    const { facts } = await runQuery(run, 'hover', { id: read?.id });
    expect(facts.at(-1)).toMatchObject({ label: 'Context', value: 'added ≈900 tokens, carried for 3 rounds' });
  });

  test('reduces earlier additions alike when a prompt shrinks, and starts anew when it collapses', async () => {
    const parts = await partsOf((main) => {
      send(main, 1000);
      toolCall(main, 'Read', 100, 300);
      send(main, 1400, 1200, 1200, 300);
    });
    expect(parts).toEqual({ start: 4300, 'Read arguments': 200, 'Read result': 600 });
  });

  test('stops carrying what was rewound', async () => {
    const parts = await partsOf((main) => {
      send(main, 1000);
      said(main, 'user', 100);
      send(main, 1100);
      main.builder.marker(NOWHERE, 'rewind', 'Rewound');
      send(main, 1150);
    });
    expect(parts).toEqual({ start: 3150, prompt: 100 });
  });

  test('does not blame a small text for a large growth', async () => {
    const parts = await partsOf((main) => {
      send(main, 1000);
      said(main, 'user', 20);
      send(main, 31_000);
    });
    expect(parts).toEqual({ start: 2000, prompt: 20, other: 29_980 });
  });

  test.each([
    [1100, { start: 2000, answer: 100 }],
    [2000, { start: 2000, answer: 100, reasoning: 900 }],
  ])('counts reasoning only if the growth shows that it was sent back: %i', async (next, expected) => {
    const readable = (main: Agent): unknown => said(main, 'reasoning', 900);
    const sealed = (main: Agent): unknown => main.builder.reasoning(NOWHERE, null, { sealed: 'encrypted' });
    const summarised = (main: Agent): unknown => said(main, 'reasoning', 10);
    for (const reason of next > 1100 ? [readable, sealed, summarised] : [readable, sealed]) {
      const parts = await partsOf((main) => {
        main.spend({ inputTokens: 1000, outputTokens: 1000 });
        reason(main);
        said(main, 'text', 100);
        send(main, next);
      });
      expect(parts).toEqual(expected);
    }
  });

  test('stays exact through thousands of uneven rounds, and its answers stay small', async () => {
    const run = builtRun((main) => {
      for (let round = 0; round < 3000; round++) {
        send(main, 50_000 + round * 37 - (round % 7) * 101);
        toolCall(main, `tool ${round % 400}`, 7 + (round % 3), 11 + (round % 13));
      }
    });
    const { parts, promptTokens } = await profileOf(run);
    expect(sum(parts.map(({ carriedTokens }) => carriedTokens))).toBe(promptTokens);
    const columns = await runQuery(run, 'contextFill', { columns: 300 });
    expect(columns.map(({ byKind }) => sum(Object.values(byKind)))).toEqual(columns.map(({ tokens }) => tokens));
    const flame = await runQuery(run, 'contextFlame', { by: 'tokens', zoom: ['result'] });
    const leaves = (frame: Frame): number =>
      frame.children.length ? sum(frame.children.map(leaves)) : frame.carriedTokens;
    expect(flame?.children.map(leaves)).toEqual([
      sum(parts.map((part) => (part.kind === 'result' ? part.carriedTokens : 0))),
    ]);
    expect(JSON.stringify(flame).length).toBeLessThan(150_000);
  });

  test.each(formatSamples())('adds up, or says why there is none: %s', async (name) => {
    const { parts, promptTokens, unavailable } = await profileOf(readSample(name).inspection);
    expect(unavailable === null ? sum(parts.map(({ carriedTokens }) => carriedTokens)) : null).toBe(promptTokens);
  });
});

describe('dollars', () => {
  function cachedRun(second: { model?: string; costUsd?: number } = {}): Inspection {
    return builtRun((main) => {
      const usage = (cacheReadTokens: number, cacheWriteTokens: number) => ({
        inputTokens: 0,
        outputTokens: 0,
        cacheReadTokens,
        cacheWriteTokens,
      });
      main.spend(usage(0, 10_000), SONNET);
      said(main, 'user', 2000);
      main.spend({ ...usage(10_000, 2000), costUsd: second.costUsd }, second.model ?? SONNET);
      main.spend(usage(12_000, 0), SONNET);
    });
  }
  const microDollars = ({ parts }: Profile): number[] =>
    parts.map((part) => Math.round((part.estimatedCostUsd ?? NaN) * 1e6));

  test('a token is written once and then read', async () => {
    const profile = await profileOf(cachedRun());
    expect(microDollars(profile)).toEqual([10_000 * (3.75 + 0.6), 2000 * (3.75 + 0.3)].map(Math.round));
    expect(profile.peak).toMatchObject({ round: 2, tokens: 12_000, windowTokens: expect.any(Number) as number });
  });

  test("a round's recorded cost wins", async () => {
    expect(microDollars(await profileOf(cachedRun({ costUsd: 0.021 })))).toEqual([46_500, 15_600]);
  });

  test('a model with no price is named, and never free', async () => {
    const profile = await profileOf(cachedRun({ model: 'home-made' }));
    expect([microDollars(profile), profile.costIsLowerBound]).toEqual([[40_500, 600], true]);
    expect(profile.notes.join(' ')).toContain('no price is known for home-made');
    expect(await profileOf(builtRun((main) => send(main, 10)))).toMatchObject({
      estimatedCostUsd: null,
      peak: { windowTokens: null },
    });
  });
});

test("a sub-agent's context is its own, and a failed request is left out", async () => {
  const run = builtRun((main) => {
    send(main, 1000);
    send(main.subAgent(toolCall(main, 'Task', 50, 50)), 7000, 7000);
    send(main, 0, 1100);
  });
  const main = await profileOf(run);
  expect(main).toMatchObject({
    rounds: 2,
    promptTokens: 2100,
    agents: [{ number: 0 }, { number: 1, promptTokens: 14_000 }],
  });
  expect(main.notes).toContain('Left out: 1 round with no recorded input.');
  expect(await profileOf(run, 1)).toMatchObject({ agent: 1, parts: [{ kind: 'start', carriedTokens: 14_000 }] });
});

test.each<[string, (main: Agent) => unknown]>([
  ['records no input tokens', (main) => main.spend({ outputTokens: 5 })],
  ['only in total', (main) => main.builder.addUsage({ inputTokens: 500 })],
  ['only in total', (main) => amend(main.spend({ inputTokens: 500 }), { sumsRequests: true })],
  ['whether cached tokens are part', (main) => main.spend({ inputTokens: 500, cacheReadTokens: 400 })],
  [
    'holds 2 runs',
    (main) => {
      for (const id of ['a', 'b']) main.builder.trace.declareRun({ id, label: id });
      send(main, 500, 600);
    },
  ],
])('no profile is made up where the trace %s', async (reason, fill) => {
  const profile = await profileOf(builtRun(fill, 'unknown'));
  expect(profile).toMatchObject({ promptTokens: null, parts: [] });
  expect(profile.unavailable).toContain(reason);
});

test.each([
  [20_000, 4, ['One Read result made up ≈76% of all input (≈20,000 tokens, carried for 4 rounds)']],
  [20_000, 1, []],
  [3000, 40, []],
])('a result of %i tokens, carried for %i rounds, as a context hog', async (tokens, rounds, expected) => {
  const run = builtRun((main) => {
    send(main, 5000);
    toolCall(main, 'Read', 10, tokens);
    send(main, ...Array<number>(rounds).fill(5010 + tokens));
  });
  expect((await highlightsOf(run)).map(({ text }) => text)).toEqual(expected);
});
