import { expect, test } from 'vitest';
import { StatedSpend } from '../../../src/core/formats/shared/stated-spend';
import { runTotals } from '../../../src/core/model/tally';
import { MEASURES } from '../../../src/core/rules/declared/measures';
import { summaryOf } from '../../../src/core/views/summary';
import { totalsLine } from '../../../src/core/views/words';
import { type Agent, builtRun } from '../../support/built-run';
import { read } from '../../support/traces';

const [INPUT, OUTPUT] = [{ inputTokens: 100 }, { outputTokens: 10 }];
const WHOLE = { ...INPUT, ...OUTPUT };
const helperOf = (main: Agent): Agent => main.subAgent(main.call(null, null));

test.each<[string, (main: Agent) => unknown, boolean, boolean]>([
  ['a round without input', (main) => main.spend(OUTPUT), true, false],
  ['a round without output', (main) => main.spend(INPUT), false, true],
  ['a round with only a cost', (main) => main.spend({ costUsd: 1 }), true, true],
  ["a sub-agent's round without input", (main) => helperOf(main).spend(OUTPUT), true, false],
  ['a round that spent nothing', (main) => main.spend({ costUsd: 0 }), false, false],
  ['a count that comes later', (main) => main.builder.setUsage(main.spend(INPUT), OUTPUT), false, false],
  ['spend outside the rounds', (main) => [main.spend(OUTPUT), main.builder.addUsage(WHOLE)], true, false],
  ['a stated total', (main) => [main.spend(OUTPUT), main.builder.recordTotals(INPUT)], false, false],
  ['a total of the other count', (main) => [main.spend(OUTPUT), main.builder.recordTotals(OUTPUT)], true, false],
  [
    'a total with sub-agents',
    (main) => [helperOf(main).spend(INPUT), main.builder.recordTotals(WHOLE, true)],
    false,
    false,
  ],
  ['a total without them', (main) => [helperOf(main).spend(INPUT), main.builder.recordTotals(WHOLE)], false, true],
  [
    'a total of only the later of two runs',
    (main) => {
      main.spend(INPUT);
      const spend = new StatedSpend(main.builder);
      main.spend(OUTPUT);
      spend.reach(WHOLE);
    },
    false,
    true,
  ],
])('which totals are lower bounds, with %s', (_, fill, inputIsLowerBound, outputIsLowerBound) => {
  const { trace } = builtRun((main) => [main.spend(WHOLE), fill(main)]);
  const usageIsLowerBound = inputIsLowerBound || outputIsLowerBound;
  expect(summaryOf(trace)).toMatchObject({ inputIsLowerBound, outputIsLowerBound, usageIsLowerBound });
});

test('a count that no round has is unknown, and no bound', () => {
  const { trace } = builtRun((main) => main.spend(OUTPUT));
  expect(summaryOf(trace)).toMatchObject({ usage: { inputTokens: null }, usageIsLowerBound: false });
});

test('a missing output count bounds the output and its budget, but not a recorded cost', () => {
  const { trace } = builtRun((main) => [WHOLE, INPUT].map((usage) => main.spend({ ...usage, costUsd: 1 })));
  expect(totalsLine(runTotals(trace))).toContain('≥ 10 tokens out · $2.00');
  expect(summaryOf(trace).cost).toMatchObject({ usd: 2, isLowerBound: false });
  const budgets = [MEASURES.max_output_tokens, MEASURES.max_cost_usd];
  expect(budgets.map((budget) => budget.isLowerBound?.(trace))).toEqual([true, false]);
});

test("a trajectory's final metrics make up for a count that no step has", () => {
  const { summary } = read({
    schema_version: 'ATIF-v1.6',
    session_id: 's',
    agent: { name: 'a', version: '1' },
    steps: [{ step_id: 1, source: 'agent', message: 'Done.', metrics: { completion_tokens: 10 } }],
    final_metrics: { total_prompt_tokens: 100 },
  });
  expect(summary).toMatchObject({ usage: WHOLE, usageIsLowerBound: false });
});
