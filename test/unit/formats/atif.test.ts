import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callsOf, statusesOf, textsOf } from '../../support/openai';
import { jsonLines, read, readPath, readSample, sampleText, scratchFolder } from '../../support/traces';

function trajectory(steps: object[], more: object = {}): object {
  return {
    schema_version: 'ATIF-v1.7',
    agent: { name: 'agent', version: '1' },
    steps: steps.map((step, index) => ({ step_id: index + 1, message: '', ...step })),
    ...more,
  };
}

const user = { source: 'user', message: 'Go' };
const answer = { source: 'agent', message: 'Done', metrics: { completion_tokens: 10 } };
const call = (id: string): object => ({ tool_call_id: id, function_name: 'f', arguments: { id } });
const acts = (ids: string[], results?: object[]): object => ({
  source: 'agent',
  tool_calls: ids.map(call),
  observation: results && { results },
});
const result = (id?: string): object => ({ source_call_id: id, content: 'fine' });
const delegates = (reference: object): object =>
  acts(['a'], [{ ...result('a'), subagent_trajectory_ref: [reference] }]);
const child = (id?: string): object => trajectory([answer], { trajectory_id: id });

test('an embedded sub-agent sits under its call, and counts in the totals', () => {
  const { events, summary } = readSample('formats/atif.json');
  const calls = events
    .filter(({ kind }) => kind === 'call')
    .map(({ label, depth, durationMs }) => [label, depth, durationMs]);
  expect(calls).toEqual([
    ['read_file', 0, null],
    ['delegate', 0, null],
    ['bash', 1, null],
  ]);
  expect(summary).toMatchObject({ status: 'completed', durationMs: 15_000, usage: { outputTokens: 128 } });
});

test('sub-agents nest to any depth', () => {
  let nested = child('sub');
  for (let depth = 0; depth < 200; depth++) {
    nested = trajectory([delegates({ trajectory_id: 'sub' })], {
      trajectory_id: 'sub',
      subagent_trajectories: [nested],
    });
  }
  const { summary, problems } = read(JSON.stringify(nested));
  expect([summary.toolCalls, summary.usage.outputTokens, problems]).toEqual([200, 10, []]);
});

test('a sub-agent in another file is read, unless that lies outside the folder', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'run'));
  for (const name of ['run/child.json', 'outside.json']) writeFileSync(join(folder, name), JSON.stringify(child()));
  const tokensVia = (path: string): number | null => {
    writeFileSync(join(folder, 'run/main.json'), JSON.stringify(trajectory([delegates({ trajectory_path: path })])));
    return readPath(join(folder, 'run/main.json')).summary.usage.outputTokens;
  };
  expect(['child.json', '../outside.json', join(folder, 'outside.json')].map(tokensVia)).toEqual([10, null, null]);
});

test('copied context is shown but not counted', () => {
  const copied = { ...answer, ...acts(['a']), reasoning_content: 'Old', is_copied_context: true };
  const { summary, events } = read(trajectory([copied, answer]));
  expect(summary).toMatchObject({ rounds: 1, toolCalls: 0, reasoningChars: 0, usage: { outputTokens: 10 } });
  expect(events[0]?.label).toBe('Copied context: agent');
});

test('final metrics count only for what no step records', () => {
  const { summary } = read(
    trajectory([answer], { final_metrics: { total_completion_tokens: 99, total_cost_usd: 0.5 } }),
  );
  expect(summary.usage).toMatchObject({ outputTokens: 10, costUsd: 0.5, inputTokens: null });
});

test("NeMo's invocation gives a duration and an outcome", () => {
  const extra = { invocation: { start_timestamp: 100, end_timestamp: 100.25, status: 'failed' } };
  const { events } = read(trajectory([{ ...acts([], [result('a')]), tool_calls: [{ ...call('a'), extra }] }]));
  expect(events.find(({ kind }) => kind === 'call')).toMatchObject({ durationMs: 250, status: 'error' });
});

test('a file that is cut off before its sub-agents is one finding', () => {
  const text = sampleText('formats/atif.json');
  expect(read(text.slice(0, text.indexOf('"final_metrics"'))).problems).toEqual(['truncated-file']);
});

test('one bad count does not cost the others', () => {
  const { summary, problems } = read(
    trajectory([{ ...answer, metrics: { prompt_tokens: 'n/a', completion_tokens: 10 } }]),
  );
  expect([problems, summary.usage.inputTokens, summary.usage.outputTokens]).toEqual([['invalid-field'], null, 10]);
});

test('one trajectory a line', () => {
  const one = trajectory([user, acts(['a'], [result('a')]), answer]);
  const reading = read(jsonLines([one, one]));
  expect([statusesOf(reading), reading.problems]).toEqual([['ok', 'ok'], []]);
});

const image = { type: 'image', source: { media_type: 'image/png', path: 'shot.png' } };
test.each([
  ['a result without an id for the only call', trajectory([acts(['a'], [result()]), answer]), ['ok']],
  [
    'one result without an id for several calls',
    trajectory([acts(['a', 'b'], [result()]), answer]),
    ['unknown', 'unknown'],
  ],
  ['results in a step with no calls', trajectory([acts([], [result()]), answer]), []],
  ['a last call with no result', trajectory([user, acts(['a'])]), ['unknown']],
  ['an id reused in a later step', trajectory([acts(['a'], [result('a')]), acts(['a'], [result('a')])]), ['ok', 'ok']],
  [
    'totals above the sum',
    trajectory([answer], { final_metrics: { total_completion_tokens: 11, total_steps: 7 } }),
    [],
  ],
  [
    'new fields under an old label',
    trajectory([{ ...user, message: [image] }], { schema_version: 'ATIF-v1.0', session_id: 's' }),
    [],
  ],
  [
    'nulls, and anything in extra',
    trajectory([{ ...user, tool_calls: null, timestamp: '2026-01-02T03:04:05.123456', extra: { x: 1 } }]),
    [],
  ],
])('stays quiet on %s', (_, document, statuses) => {
  const reading = read(document);
  expect([reading.problems, statusesOf(reading)]).toEqual([[], statuses]);
});

test.each([
  ['unknown-version', 'newer', trajectory([{ ...user, mood: 'new' }], { schema_version: 'ATIF-v1.9' })],
  ['invalid-field', 'schema_version', trajectory([user], { schema_version: '1.7' })],
  ['invalid-field', 'session_id', trajectory([user], { schema_version: 'ATIF-v1.6' })],
  ['invalid-field', 'version', trajectory([user], { agent: { name: 'agent' } })],
  ['invalid-field', 'at least one step', trajectory([])],
  [
    'invalid-field',
    'mood',
    trajectory([
      { ...user, mood: 1 },
      { ...user, mood: 2 },
    ]),
  ],
  ['invalid-field', 'owner', trajectory([user], { owner: 'x' })],
  ['invalid-field', 'ISO 8601', trajectory([{ ...user, timestamp: 'March 3' }])],
  ['invalid-field', 'agent steps only', trajectory([{ ...user, model_name: 'm' }])],
  ['invalid-field', 'llm_call_count', trajectory([{ ...answer, llm_call_count: 0 }])],
  ['invalid-field', '"text"', trajectory([{ ...user, message: [{ type: 'text' }] }])],
  ['invalid-field', '"source"', trajectory([{ ...user, message: [{ ...image, type: 'text', text: 'x' }] }])],
  ['invalid-field', '"trajectory_id" or "trajectory_path"', trajectory([delegates({ session_id: 's' })])],
  ['invalid-field', 'that of an embedded trajectory', trajectory([delegates({ trajectory_id: 'gone' })])],
  [
    'invalid-field',
    'trajectory_id',
    trajectory([delegates({ trajectory_id: 'sub' })], { subagent_trajectories: [child()] }),
  ],
  ['duplicate-event-id', 'sub', trajectory([user], { subagent_trajectories: [child('sub'), child('sub')] })],
  ['sequence-order', '3 where 2', trajectory([user, { ...answer, step_id: 3 }, { ...user, step_id: 4 }])],
  ['sequence-order', '3 where 2', trajectory([user, { ...answer, step_id: 3 }, { ...user, step_id: 2 }, answer])],
  ['orphan-result', '"z"', trajectory([acts(['a'], [result('z')]), answer])],
  ['unanswered-call', '"b"', trajectory([acts(['a', 'b'], [result('a')]), answer])],
  ['duplicate-call-id', '"a"', trajectory([acts(['a', 'a'], [result('a'), result('a')]), answer])],
  ['usage-mismatch', 'output tokens', trajectory([answer], { final_metrics: { total_completion_tokens: 9 } })],
])('%s: %s', (rule, words, document) => {
  const { problems, findings } = read(document);
  expect(problems).toEqual([rule]);
  expect(findings[0]?.message).toContain(words);
});

test('near-ATIF is shown, and each kind of slip is reported once', () => {
  const step = (id: string): object => ({
    source: 'agent',
    tool_calls: [{ id, name: 'Bash', arguments: { command: id } }],
    observation: { content: `ran ${id}` },
  });
  const reading = read(trajectory([step('ls'), step('pwd')], { schema_version: '1.4', session_id: 's' }));
  expect(callsOf(reading)).toEqual([
    ['Bash', { command: 'ls' }],
    ['Bash', { command: 'pwd' }],
  ]);
  expect(textsOf(reading, 'step')).toEqual(['ran ls', 'ran pwd']);
  expect(reading.problems).toEqual(['invalid-field', 'invalid-field', 'invalid-field']);
});

test('a trajectory may leave out its version', () => {
  expect(read(trajectory([user, answer], { schema_version: undefined })).findings).toEqual([]);
});

test('an old version without a session id is only a warning', () => {
  expect(read(trajectory([user], { schema_version: 'ATIF-v1.6' })).findings).toMatchObject([{ severity: 'warning' }]);
});

test('cache writes and stop reasons are taken from "extra"', () => {
  const metrics = { extra: { cache_write_tokens: 7 } };
  const { summary, problems } = read(trajectory([{ ...answer, metrics, extra: { stop_reason: 'max_tokens' } }]));
  expect([summary.usage.cacheWriteTokens, problems]).toEqual([7, ['output-truncated']]);
});

test('the trajectories of a file are runs', () => {
  const lines = jsonLines(
    [
      [user, answer],
      [answer, answer],
    ].map((steps) => trajectory(steps, { session_id: 's' })),
  );
  expect(read(lines).summary.traces).toEqual([
    { id: 's', label: 'Go' },
    { id: '#2', label: 'Trajectory 2' },
  ]);
  expect(read(lines, { traceId: '#2' }).summary.rounds).toBe(2);
});
