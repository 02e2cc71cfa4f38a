import { expect, test } from 'vitest';
import { Comparison } from '../../../src/core/compare/comparison';
import { Builder } from '../../../src/core/model/builder';
import type { CallInput } from '../../../src/core/model/inputs';
import { Trace } from '../../../src/core/model/trace';
import type { CallStatus } from '../../../src/core/model/values';
import { Inspection } from '../../../src/core/views/inspection';
import { summaryOf } from '../../../src/core/views/summary';
import { statsOf } from '../../../src/webview/header/stats';
import { NOWHERE } from '../../support/context-run';

const SECOND = { durationMs: 1000, basis: 'measured' } as const;

function run(builder: Builder, status: CallStatus, extra?: CallInput['extra']): ReturnType<Builder['call']> {
  return builder.finish(builder.call(NOWHERE, { id: null, name: 'read', extra }), NOWHERE, { status });
}

/** A round and a call of a second each. */
function timedRun(): Builder {
  const builder = new Builder(new Trace('synthetic', 'Synthetic', { cacheAccounting: 'unknown' }));
  builder.clock.time(builder.round(NOWHERE), SECOND);
  builder.clock.time(run(builder, 'ok'), SECOND);
  return builder;
}

test.each<[string, (builder: Builder) => unknown, boolean, boolean]>([
  ['nothing more', () => null, false, false],
  ['an untimed round', (builder) => builder.round(NOWHERE), true, false],
  ['an untimed call', (builder) => run(builder, 'ok'), false, true],
  ['an untimed call that failed', (builder) => run(builder, 'error'), false, true],
  ['a call that was denied', (builder) => run(builder, 'denied'), false, false],
  ["the provider's own tool", (builder) => run(builder, 'ok', { hosted: true }), false, false],
  ["a sub-agent's untimed call", (builder) => run(builder.subAgent(null, 'helper'), 'ok'), false, false],
])('which sums of time are lower bounds, with %s', (_, add, modelTimeIsLowerBound, toolTimeIsLowerBound) => {
  const builder = timedRun();
  add(builder);
  const expected = { modelMs: 1000, toolMs: 1000, modelTimeIsLowerBound, toolTimeIsLowerBound };
  expect(summaryOf(builder.trace)).toMatchObject(expected);
});

test('a duration that comes later lifts the bound', () => {
  const builder = timedRun();
  const events = [builder.round(NOWHERE), run(builder, 'ok')];
  expect(summaryOf(builder.trace)).toMatchObject({ modelTimeIsLowerBound: true, toolTimeIsLowerBound: true });
  for (const event of [...events, ...events]) builder.clock.time(event, SECOND);
  expect(summaryOf(builder.trace)).toMatchObject({ modelTimeIsLowerBound: false, toolTimeIsLowerBound: false });
});

test('the header and a comparison mark the bound', () => {
  const [whole, partial] = [timedRun(), timedRun()];
  partial.round(NOWHERE);
  const stats = statsOf(summaryOf(partial.trace), null, { data: undefined, error: null });
  expect(stats.filter(({ label }) => label.endsWith(' time')).map(({ value }) => value)).toEqual(['≥ 1 s', '1 s']);
  const { totals } = new Comparison({ a: new Inspection(whole.trace), b: new Inspection(partial.trace) }).overview;
  expect(totals.find(({ id }) => id === 'modelMs')?.note).toMatch(/^This is a lower bound for B,/);
});
