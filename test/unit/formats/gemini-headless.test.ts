import { expect, test } from 'vitest';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

const timestamp = '2026-03-02T09:00:00Z';
const stats = { total_tokens: 12, input_tokens: 10, output_tokens: 2, cached: 0, models: {} };
const call = { type: 'tool_use', tool_name: 'run_shell_command', tool_id: 'c', parameters: {} };
const success = { type: 'result', status: 'success', stats };
const failure = (error?: object): object => ({ type: 'result', status: 'error', error, stats });

function run(...events: object[]): Reading {
  const init = { type: 'init', session_id: 's', model: 'auto' };
  return read(jsonLines([init, ...events].map((event) => ({ ...event, timestamp }))));
}

test('the sample has its deltas joined, its rounds timed and the totals of its result', () => {
  const { summary, events, trace } = readSample('formats/gemini-headless.jsonl');
  expect(summary).toMatchObject({ status: 'completed', usage: { inputTokens: 2400, cacheReadTokens: 1100 } });
  expect(events.find(({ kind }) => kind === 'text')?.text).toBe('I will look at the timetable.');
  expect([...trace.rounds, ...trace.calls].map(({ durationMs }) => durationMs)).toEqual([2000, 1500, 300]);
});

test.each<[string, object[], string, string[]]>([
  ['killed', [call], 'running', []],
  [
    'stopped before its call ran',
    [call, { type: 'error', severity: 'warning', message: 'Loop' }, success],
    'completed',
    [],
  ],
  ['cancelled', [call, failure({ type: 'FatalCancellationError' })], 'interrupted', []],
  ['failed', [failure({ type: 'Error', message: 'Quota' })], 'failed', ['provider-error']],
  [
    'failed, told twice',
    [{ type: 'error', severity: 'error', message: 'Empty' }, failure()],
    'failed',
    ['provider-error'],
  ],
])('a run that was %s', (_, events, status, expected) => {
  const { summary, problems } = run(...events);
  expect([summary.status, problems]).toEqual([status, expected]);
});

test.each([
  [{ status: 'success', output: 'Command exited with code: 1' }, 'error'],
  [{ status: 'error', error: { message: 'Tool execution denied by policy.' } }, 'denied'],
  [{ status: 'success' }, 'ok'],
])('the result %j is %s', (result, status) => {
  expect(run(call, { type: 'tool_result', tool_id: 'c', ...result }).trace.calls[0]?.status).toBe(status);
});

test('output is a lower bound where the total holds thoughts, and models are those that were used', () => {
  const models = { used: { total_tokens: 20 }, idle: { total_tokens: 0 } };
  const { summary } = run({ ...success, stats: { ...stats, total_tokens: 20, models } });
  expect(summary).toMatchObject({ models: ['used'], usageIsLowerBound: true, usage: { outputTokens: 2 } });
  expect(run(success).summary.usageIsLowerBound).toBe(false);
});

test('the one object of --output-format json is read, and says what it leaves out', () => {
  const models = { m: { api: { totalRequests: 2 }, tokens: { prompt: 10, candidates: 2, thoughts: 3, cached: 4 } } };
  const { summary, events } = read({
    response: 'Done.',
    stats: { models, tools: { totalCalls: 1, totalDecisions: {} } },
  });
  expect(summary).toMatchObject({ format: 'gemini-headless', status: 'completed', usage: { outputTokens: 5 } });
  expect(summary.usageNotes[0]).toContain('2 requests and 1 tool call');
  expect(events.find(({ kind }) => kind === 'text')?.text).toBe('Done.');
});
