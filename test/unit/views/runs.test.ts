import { expect, test } from 'vitest';
import { Trace } from '../../../src/core/model/trace';
import { runsPage, shownRun } from '../../../src/core/views/runs';
import { summaryOf } from '../../../src/core/views/summary';

function holding(count: number, picked: string | null = null): { trace: Trace; read: string[] } {
  const trace = new Trace('test', 'test', { cacheAccounting: 'unknown' }, picked);
  const read = Array.from({ length: count }, (_, n) => `r${n}`).filter((id, n) =>
    trace.declareRun({ id, label: `Bake loaf ${n}`, metadata: [{ label: 'Flour', value: n % 2 ? 'Rye' : 'Spelt' }] }),
  );
  return { trace, read };
}

test('every run is read until one is picked, and all stay listed', () => {
  expect(holding(3).read).toEqual(['r0', 'r1', 'r2']);
  expect(shownRun(holding(3).trace)).toBeNull();
  const { trace, read } = holding(3, 'r1');
  expect([read, shownRun(trace)?.label, summaryOf(trace).traces.length]).toEqual([['r1'], 'Bake loaf 1', 3]);
});

test("a file's only run is shown, but is no choice", () => {
  const { trace } = holding(1);
  expect([shownRun(trace)?.id, summaryOf(trace).traces]).toEqual(['r0', []]);
});

test('a run that is declared again keeps its place and gains its score', () => {
  const { trace } = holding(2);
  trace.declareRun({ id: 'r0', label: 'Bake loaf 0', score: 0.5 });
  expect(summaryOf(trace).traces).toMatchObject([
    { id: 'r0', score: 0.5, metadata: [{ value: 'Spelt' }] },
    { id: 'r1' },
  ]);
});

test('runs are found by words of their id, label and metadata, a page at a time', () => {
  const { trace } = holding(100_000);
  const ids = (text: string, offset = 0): [number, string[]] => {
    const { total, runs } = runsPage(trace, { text, offset, limit: 2 });
    return [total, runs.map(({ id }) => id)];
  };
  expect(ids('', 99_999)).toEqual([100_000, ['r99999']]);
  expect(ids(' RYE  r9999 ')).toEqual([6, ['r9999', 'r99991']]);
  expect(ids('barley')).toEqual([0, []]);
});
