import { expect, test } from 'vitest';
import { type Params, runQuery } from '../../../src/core/views';
import type { Inspection } from '../../../src/core/views/inspection';
import { surveyOf } from '../../../src/core/views/overview';
import { builtRun } from '../../support/built-run';
import { PROMPT, steps } from '../../support/counting-log';
import { read } from '../../support/traces';

async function marksOf(run: Inspection, params: Partial<Params<'ruler'>> = {}): Promise<string[]> {
  const marks = await runQuery(run, 'ruler', { view: { expanded: [] }, bands: 10, layer: 'events', ...params });
  return marks.map(({ kind, band, row, count }) => `${kind} ×${count} in band ${band}, row ${row}`);
}

const run = builtRun((main) => {
  main.prompt(0);
  for (let row = 1; row < 99; row++) main.call(null, null, { status: row === 41 || row === 49 ? 'error' : 'ok' });
  const helper = main.subAgent(main.call(null, null, { name: 'Task' }));
  helper.prompt(1);
  for (let index = 1; index < 100; index++) helper.call(null, null, { status: index === 99 ? 'error' : 'ok' });
});
const [task, lastCall] = [run.trace.main.events.at(-1)!, run.trace.calls.at(-1)!];

test('marks of one kind share a band, and a closed sub-agent shows its own on its row', async () => {
  expect(await marksOf(run)).toEqual([
    'prompt ×1 in band 0, row 0',
    'failure ×2 in band 4, row 41',
    'failure ×1 in band 9, row 99',
  ]);
  const marks = await runQuery(run, 'ruler', { view: { expanded: [] }, bands: 10, layer: 'events' });
  expect(marks.at(-1)?.id).toBe(lastCall.id);
});

test('the marks move with the rows when a sub-agent is opened', async () => {
  expect((await marksOf(run, { view: { expanded: [task.id] } })).slice(1)).toEqual([
    'failure ×2 in band 2, row 41',
    'failure ×1 in band 9, row 199',
  ]);
});

test('what a filter leaves out has no mark', async () => {
  expect(await marksOf(run, { view: { expanded: [], filter: { agent: task.id } } })).toEqual([
    'failure ×1 in band 9, row 99',
  ]);
});

test('findings and matches are marked', async () => {
  const { inspection } = read(PROMPT + steps(0, 50, 25));
  expect(await marksOf(inspection)).toContain('finding ×1 in band 5, row 52');
  const layer = { text: 'said 49', matchCase: false, isRegex: false };
  expect(await marksOf(inspection, { layer })).toEqual(['match ×1 in band 9, row 101']);
});

test('the ruler and the overview share one survey, which outlives the one who gives up', async () => {
  const { inspection } = read(PROMPT + steps(0, 3000));
  const stop = new AbortController();
  const givenUp = surveyOf(inspection, stop.signal);
  const both = Promise.all([surveyOf(inspection), surveyOf(inspection)]);
  stop.abort();
  const [[one, other]] = await Promise.all([both, Promise.allSettled([givenUp])]);
  expect(one).toBe(other);
  expect(one.overview.lastAction?.text).toBe('echo 2999');
});

test('an answer is bounded by the bands, and counts every event', async () => {
  const failing = builtRun((main) => {
    for (let index = 0; index < 20_000; index++) main.call(null, null, { status: 'error' });
  });
  const marks = await runQuery(failing, 'ruler', { view: { expanded: [] }, bands: 100, layer: 'events' });
  expect(marks.map(({ count }) => count)).toEqual(Array(100).fill(200));
});
