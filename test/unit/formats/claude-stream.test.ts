import { expect, test } from 'vitest';
import { assistant, type Fields, result, text, use, user } from '../../support/claude-records';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

const init = { type: 'system', subtype: 'init' };
const work = [init, assistant('m1', use('t1')), result('t1'), assistant('m2', text('done'))];
const end = (outputTokens: number, more: Fields = {}): Fields => ({
  type: 'result',
  subtype: 'success',
  duration_ms: 500,
  num_turns: 2,
  modelUsage: { 'claude-a': { outputTokens, costUSD: 0.5 }, 'claude-b': { outputTokens: 1, costUSD: 0.25 } },
  ...more,
});
const stream = (records: Fields[]): Reading => read(jsonLines(records.map((one) => ({ session_id: 's', ...one }))));

test('the sample is a finished run with no invented durations', () => {
  const { summary, trace, problems } = readSample('formats/claude-stream.jsonl');
  expect(summary).toMatchObject({ format: 'claude-stream', status: 'completed', durationMs: 5210 });
  expect(trace.calls.map(({ durationMs }) => durationMs)).toEqual([null, null]);
  expect(problems).toEqual([]);
});

test.each<[string, Fields[], number, boolean]>([
  ['no result: the messages, as a lower bound', work, 20, true],
  ['one result: its models', [...work, end(99)], 100, false],
  ['running totals of one process', [...work, end(99), end(199)], 200, false],
  ['two runs', [...work, end(99), end(199, { session_id: 'other' })], 300, false],
  ['a resumed run', [...work, end(99), end(49)], 150, false],
  ['an old result', [...work, end(0, { modelUsage: undefined, usage: { output_tokens: 70 } })], 70, false],
])('output tokens with %s', (_, records, tokens, isLowerBound) => {
  const { summary, trace } = stream(records);
  expect([summary.usage.outputTokens, trace.usageIsLowerBound]).toEqual([tokens, isLowerBound]);
});

test('a run without a result has not ended', () => {
  expect(stream(work)).toMatchObject({ summary: { status: 'running' }, problems: [] });
});

test('a sub-agent nests under its call, and the result already includes it', () => {
  const inside = [user('look'), assistant('c1', use('s1')), result('s1')];
  const { events, summary, problems } = stream([
    assistant('m1', use('t1', 'Task', { prompt: 'look' })),
    ...inside.map((record) => ({ ...record, parent_tool_use_id: 't1' })),
    result('t1'),
    end(99),
  ]);
  expect(events.filter(({ kind }) => kind === 'call').map(({ depth }) => depth)).toEqual([0, 1]);
  expect(summary.usage).toMatchObject({ outputTokens: 100, costUsd: 0.75 });
  expect(problems).toEqual([]);
});

test('the result names the calls that were denied', () => {
  const { trace } = stream([...work, end(1, { permission_denials: [{ tool_use_id: 't1' }] })]);
  expect(trace.calls[0]?.status).toBe('denied');
});

test.each<[string, Fields[], string[]]>([
  ['deltas and unknown records', [...work, { type: 'stream_event', event: {} }, { type: 'novel' }], []],
  ['a failed run', [...work, end(1, { subtype: 'error_max_turns' })], ['provider-error']],
  [
    'an API error that the result repeats',
    [assistant('e', text('API Error: 529'), { model: '<synthetic>' }), end(1, { is_error: true })],
    ['provider-error'],
  ],
  ['a lost result', work.toSpliced(2, 1), ['unanswered-call']],
  ['a cost below its parts', [...work, end(1, { total_cost_usd: 0.1 })], ['usage-mismatch']],
])('findings on %s', (_, records, rules) => {
  expect(stream(records).problems).toEqual(rules);
});
