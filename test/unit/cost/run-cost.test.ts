import { describe, expect, test, vi } from 'vitest';
import { runCost } from '../../../src/core/analysis/cost/run-cost';
import { ownPricesOf, pricesIn } from '../../../src/core/config/prices';
import { costFigure } from '../../../src/core/display/units';
import { billedAs, usageOf } from '../../../src/core/model/usage';
import { runQuery } from '../../../src/core/views';
import type { Inspection } from '../../../src/core/views/inspection';
import { summaryOf } from '../../../src/core/views/summary';
import { TranscriptText } from '../../../src/core/views/transcript/lines';
import type { PricedSummary } from '../../../src/core/views/types';
import { type Agent, builtRun } from '../../support/built-run';

const M = 1_000_000;
/** $10 + $40 + $1 + $20 at `LARGE`. */
const USAGE = { inputTokens: M, outputTokens: M, cacheReadTokens: M, cacheWriteTokens: M };
const LARGE = { input: 10, output: 40, cacheRead: 1, cacheWrite: 20 };
const PRICES = { large: LARGE, small: { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 } };

function priced(fill: (main: Agent) => void, prices: unknown = PRICES): PricedSummary & { figure: string | null } {
  const summary = summaryOf(builtRun(fill, 'separate', prices).trace);
  return { ...summary, figure: costFigure(summary.cost) };
}

describe('the figure', () => {
  test('is marked as an estimate, and says whose prices it used', () => {
    const { figure, cost, usage } = priced((main) => main.spend(USAGE));
    expect([figure, usage.costUsd]).toEqual(['≈$71.00', null]);
    expect(cost.notes).toContain('Estimated at your prices in agentTrace.prices. A subscription pays differently.');
  });

  test('heads a round too, and a shown run says at which prices if it records only its whole cost', async () => {
    const fill = (main: Agent): void => {
      main.spend(USAGE);
      main.builder.recordTotals({ costUsd: 9 });
    };
    const run = builtRun(fill, 'separate', PRICES);
    const { rows } = await runQuery(run, 'rows', { view: { expanded: [] }, offset: 0, limit: 1 });
    expect(rows).toMatchObject([{ cost: { usd: 71, isEstimate: true } }]);
    expect([...new TranscriptText(run.trace).whole()].join('\n')).toMatch(
      /\$9\.00\n.*marked ≈, are not recorded\. Estimated at your prices[^]*Round 1 .* ≈\$71\.00/,
    );
  });

  test('takes a recorded cost first, while estimatedCostUsd prices all of the run', () => {
    const mixed = priced((main) => {
      main.spend({ ...USAGE, costUsd: 5 });
      main.spend(USAGE);
    });
    expect(mixed).toMatchObject({ figure: '≈$76.00', estimatedCostUsd: 142, usage: { costUsd: 5 } });
    expect(priced((main) => main.spend({ ...USAGE, costUsd: 5 })).figure).toBe('$5.00');
  });

  test.each([
    [true, '$9.00'],
    [false, '≈$80.00'],
  ])('adds to a stated cost only what that leaves out (with sub-agents: %s)', (includesSubAgents, figure) => {
    const run = priced((main) => {
      main.spend(USAGE);
      main.subAgent(main.call(null, null)).spend(USAGE);
      main.builder.recordTotals({ costUsd: 9 }, includesSubAgents);
    });
    expect(run.figure).toBe(figure);
  });

  test('is a lower bound that names a model with no price, which is never free', () => {
    const partly = priced((main) => {
      main.spend(USAGE);
      main.spend(USAGE, 'home-made');
      main.spend({ inputTokens: 0, outputTokens: 0 }, 'placeholder');
    });
    expect(partly).toMatchObject({ figure: '≈$71.00+', cost: { unpricedModels: ['home-made'] } });
    expect(partly.cost.notes).toContain('No price is known for home-made (1 round).');
    expect(priced((main) => main.spend(USAGE, 'home-made'))).toMatchObject({ figure: null, estimatedCostUsd: null });
  });

  test('is a lower bound where a count is missing', () => {
    expect(priced((main) => main.spend({ outputTokens: M })).figure).toBe('≈$40.00+');
  });
});

describe('a total', () => {
  test("is priced for what it holds beyond the rounds, at the run's only model", () => {
    const run = priced((main) => {
      main.spend({ outputTokens: M });
      main.builder.recordTotals({ inputTokens: 2 * M }, true);
    });
    expect(run.figure).toBe('≈$60.00');
  });

  test('of several models is priced only if it is stated for each', () => {
    const fill = (main: Agent): void => {
      main.spend({ outputTokens: M });
      main.spend({ outputTokens: M }, 'small');
      main.builder.recordTotals({ inputTokens: 3 * M }, true);
    };
    expect(priced(fill).figure).toBe('≈$42.00+');
    const byModel = priced((main) => {
      fill(main);
      const { usageByModel } = main.builder.trace;
      usageByModel.set('large[1m]', billedAs(usageOf({ inputTokens: M, outputTokens: M })));
      usageByModel.set('small', billedAs(usageOf({ inputTokens: 2 * M, outputTokens: M })));
    });
    expect(byModel.figure).toBe('≈$54.00');
  });

  test('under another name than its rounds does not count them twice', () => {
    const run = priced((main) => {
      main.spend(USAGE);
      main.builder.trace.usageByModel.set('small', billedAs(usageOf(USAGE)));
    });
    expect(run.figure).toBe('≈$71.00');
  });

  test("is not priced at the rounds' model if another model worked outside them", () => {
    const run = priced((main) => {
      main.spend(USAGE);
      main.builder.addUsage(USAGE);
      main.builder.trace.models.add('advisor');
    });
    expect(run.figure).toBe('≈$71.00+');
  });
});

describe("the user's prices", () => {
  const input = (model: string | null) => (main: Agent) => main.spend({ inputTokens: M, outputTokens: 0 }, model);
  const at = (dollars: number): object => ({ input: dollars, output: 0 });

  test('go by the exact name, else the longest start, and before list prices', () => {
    const prices = { '*': at(1), 'large-*': at(2), 'large-2': at(3), large: at(4) };
    const models = ['large-2', 'large-3', 'constructor', 'gpt-4o', null];
    expect(models.map((model) => priced(input(model), prices).cost.usd)).toEqual([3, 2, 1, 1, 1]);
  });

  test("are the config's before the setting's", () => {
    const { trace } = builtRun((main) => ['large', 'small'].forEach((model) => input(model)(main)));
    trace.ownPrices = ownPricesOf(pricesIn({ 'l*': at(100) }), PRICES);
    const { usd, notes } = summaryOf(trace).cost;
    expect([usd, notes[1]]).toEqual([101, expect.stringContaining('in .agent-trace.json and agentTrace.prices.')]);
  });

  test('price cached tokens as input where no cache price is set, and say so', () => {
    const { cost } = priced((main) => main.spend(USAGE), { large: { input: 10, output: 40 } });
    expect([cost.usd, cost.notes.at(-1)]).toEqual([70, expect.stringContaining('Cached tokens of large are priced')]);
  });

  test('go on without a wrong entry, which is named', () => {
    const prices = { small: { input: '3', output: 1 }, tiny: { input: -1, output: 1 }, large: LARGE };
    const { pricing, trace } = builtRun((main) => main.spend(USAGE), 'separate', prices);
    expect(runCost(pricing).usd).toBe(71);
    expect(trace.ownPrices.mistakes).toEqual([
      'The price of "small" in agentTrace.prices is ignored: "input" must be a number of dollars.',
      'The price of "tiny" in agentTrace.prices is ignored: "input" must not be negative.',
    ]);
    expect(ownPricesOf(undefined, []).mistakes).toEqual([expect.stringContaining('must be an object')]);
  });
});

test('the hovers of a round and of a sub-agent have their estimates', async () => {
  const fill = (main: Agent): void => {
    main.spend(USAGE);
    main.subAgent(main.call(null, null)).spend(USAGE, 'small');
  };
  const run = builtRun(fill, 'separate', PRICES);
  const note = expect.stringContaining('A subscription pays differently.') as unknown;
  const factsOf = async (id: number): Promise<unknown> => (await runQuery(run, 'hover', { id })).facts;
  expect(await factsOf(0)).toContainEqual({ label: 'Cost', value: '≈$71.00', note });
  expect(await factsOf(1)).toContainEqual({ label: 'Its cost', value: '≈$3.00', note });
});

test("a round's rate for cache writes is the mean of its short and its one-hour ones", () => {
  const prices = { large: { ...LARGE, cacheWrite1h: 40 } };
  const { trace, pricing } = builtRun(
    (main) => main.spend({ ...USAGE, hourCacheWriteTokens: M / 4 }),
    'separate',
    prices,
  );
  expect(pricing.ratesOf(trace.rounds[0]!)!.cacheWrite * M).toBeCloseTo(25, 9);
});

describe('the charges of a long run', () => {
  const ROUNDS = 3000;
  const longRun = (): Inspection =>
    builtRun(
      (main) => {
        for (let round = 1; round < ROUNDS; round++) main.spend(USAGE);
        main.spend(USAGE, 'small');
      },
      'separate',
      PRICES,
    );
  const WHOLE_USD = 71 * (ROUNDS - 1) + 3;

  const everyPause = [...longRun().pricing.prepare()].map((_, index) => index + 1);

  test.each(everyPause)('are whole after a caller has stopped at pause %i', (pause) => {
    const { pricing } = longRun();
    const taken: unknown[] = [];
    for (const step of pricing.prepare()) if (taken.push(step) === pause) break;
    expect(runCost(pricing).usd).toBe(WHOLE_USD);
  });

  test.each(everyPause)('count once when another caller takes a turn at pause %i', (pause) => {
    const { pricing } = longRun();
    const taken: unknown[] = [];
    for (const step of pricing.prepare()) if (taken.push(step) === pause) runCost(pricing);
    expect(runCost(pricing).usd).toBe(WHOLE_USD);
  });

  test('fail for every caller while one cannot be priced', () => {
    const { pricing, trace } = longRun();
    pricing.ofRound(trace.rounds[0]!);
    const { ownPrices } = trace;
    const prices = vi.fn<() => typeof ownPrices>(() => {
      throw new Error('No prices.');
    });
    Object.defineProperty(trace, 'ownPrices', { get: prices });
    expect(() => runCost(pricing)).toThrow('No prices.');
    expect(() => runCost(pricing)).toThrow('No prices.');
    prices.mockReturnValue(ownPrices);
    expect(runCost(pricing).usd).toBe(WHOLE_USD);
  });
});
