import { expect, test } from 'vitest';
import { glance } from '../../../src/core/session/recognise';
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
const own = (tokens: number): Fields => ({ usage: { output_tokens: tokens } });
const crash = end(0, { subtype: 'error_during_execution', modelUsage: {}, total_cost_usd: 0, ...own(0) });
const open = assistant('m1', use('t1'), { stop_reason: null });
const event = (raw: Fields): Fields => ({ type: 'stream_event', parent_tool_use_id: null, event: raw });
const system = (subtype: string, fields: Fields): Fields => ({ type: 'system', subtype, ...fields });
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
  [
    'a fork, which carries its parent',
    [...work, end(99), init, end(149, { session_id: 'fork', ...own(50) })],
    150,
    false,
  ],
  [
    'two forks of one parent',
    [
      ...work,
      end(99),
      init,
      end(149, { session_id: 'a', ...own(50) }),
      init,
      end(119, { session_id: 'b', ...own(20) }),
    ],
    170,
    false,
  ],
  ['a longer run of another session', [...work, end(99), init, end(199, { session_id: 'b', ...own(199) })], 300, false],
  ['a longer resumed run that starts at zero', [...work, end(99), init, end(199, own(199))], 300, false],
  ['a resumed run that carries on', [...work, end(99), init, end(199, own(100))], 200, false],
  ['a cleared conversation', [...work, end(99), { type: 'conversation_reset' }, end(199)], 300, false],
  ['a crash', [...work, crash], 20, true],
  ['a crash between two results', [...work, end(99), crash, end(199)], 200, false],
  [
    'the final counts in raw events',
    [
      event({ type: 'message_start', message: { id: 'm1' } }),
      open,
      event({ type: 'message_delta', usage: { output_tokens: 70 } }),
    ],
    70,
    true,
  ],
  ['an old result', [...work, end(0, { modelUsage: undefined, usage: { output_tokens: 70 } })], 70, false],
])('output tokens with %s', (_, records, tokens, isLowerBound) => {
  const { summary } = stream(records);
  expect([summary.usage.outputTokens, summary.usageIsLowerBound]).toEqual([tokens, isLowerBound]);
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
  [
    'a failure that only its reason tells',
    [...work, end(1, { terminal_reason: 'prompt_too_long' })],
    ['provider-error'],
  ],
  [
    'a message with an error',
    [assistant('m1', text('Limit reached'), {}, { error: 'rate_limit' })],
    ['provider-error'],
  ],
  [
    'a token limit in the result',
    [assistant('m1', text('a'), { stop_reason: null }), end(1, { stop_reason: 'max_tokens' })],
    ['output-truncated'],
  ],
  [
    'a token limit in raw events',
    [
      event({ type: 'message_start', message: { id: 'm1' } }),
      open,
      event({ type: 'message_delta', delta: { stop_reason: 'max_tokens' } }),
      end(1, { stop_reason: 'max_tokens' }),
    ],
    ['output-truncated'],
  ],
  [
    'a response that another supersedes',
    [{ ...open, uuid: 'x' }, assistant('m2', text('a'), {}, { supersedes: ['x'] })],
    [],
  ],
  ['an aborted response', [{ ...open, aborted: true }, assistant('m2', text('a'))], []],
  ['a lost result', work.toSpliced(2, 1), ['unanswered-call']],
  ['a cost below its parts', [...work, end(1, { total_cost_usd: 0.1 })], ['usage-mismatch']],
])('findings on %s', (_, records, rules) => {
  expect(stream(records).problems).toEqual(rules);
});

test.each([
  ['aborted_tools', 'interrupted', 'unanswered'],
  ['hook_stopped', 'interrupted', 'unanswered'],
  ['tool_deferred', 'running', 'pending'],
])('a run that ends by %s is %s, and no failure', (reason, status, callStatus) => {
  const { summary, events, problems } = stream([open, end(1, { is_error: true, terminal_reason: reason })]);
  expect([summary.status, events.find(({ kind }) => kind === 'call')?.status, problems]).toEqual([
    status,
    callStatus,
    [],
  ]);
});

test.each<[string, Fields[]]>([
  [
    'a record before it',
    [
      system('permission_denied', { tool_use_id: 's1' }),
      result('s1', { parent_tool_use_id: 't1' }, { is_error: true }),
    ],
  ],
  [
    'a field beside it',
    [
      result(
        's1',
        { parent_tool_use_id: 't1', tool_result_meta: [{ id: 's1', non_execution_kind: 'user-rejected' }] },
        { is_error: true },
      ),
    ],
  ],
  [
    "the run's result",
    [
      result('s1', { parent_tool_use_id: 't1' }, { is_error: true }),
      end(1, { permission_denials: [{ tool_use_id: 's1' }] }),
    ],
  ],
])("a sub-agent's result is a denial by %s", (_, records) => {
  const inside = assistant('c1', use('s1'), {}, { parent_tool_use_id: 't1' });
  expect(stream([assistant('m1', use('t1', 'Agent')), inside, ...records]).trace.calls[1]?.status).toBe('denied');
});

const launch = result('t1', { tool_use_result: { status: 'async_launched' } });
const notice = (status: string): Fields =>
  system('task_notification', { task_id: 'a', status, usage: { duration_ms: 30_000 } });
test.each<[string, Fields[], string, number | null]>([
  ['still runs', [launch], 'unknown', null],
  ['was stopped', [launch, notice('stopped')], 'error', 30_000],
  ['was killed', [launch, system('task_updated', { task_id: 'a', patch: { status: 'killed' } })], 'error', null],
  ['ended before its launch was printed', [notice('completed'), launch], 'ok', 30_000],
  ['was launched without a word of it', [result('t1'), notice('failed')], 'error', 30_000],
])('an agent in the background that %s', (_, records, status, durationMs) => {
  const started = [assistant('m1', use('t1', 'Agent')), system('task_started', { task_id: 'a', tool_use_id: 't1' })];
  expect(stream([...started, ...records]).trace.calls[0]).toMatchObject({ status, durationMs });
});

test("a tool's progress starts no sub-agent", () => {
  const { summary } = stream([open, { type: 'tool_progress', tool_use_id: 'beat', parent_tool_use_id: 't1' }]);
  expect(summary.subAgents).toBe(0);
});

test.each<[Fields, string, string]>([
  [system('local_command_output', { content: '3 files' }), 'Command output', '3 files'],
  [system('informational', { level: 'warning', content: 'Blocked' }), 'Client warning', 'Blocked'],
  [system('status', { compact_result: 'failed', compact_error: 'Too long' }), 'The compaction failed', 'Too long'],
  [system('hook_response', { outcome: 'error', output: 'No linter' }), 'A hook failed', 'No linter'],
  [system('model_refusal_no_fallback', { content: 'No' }), 'The model refused, and no other took over', 'No'],
])('%j is shown', (record, label, words) => {
  expect(stream([...work, record]).events.at(-1)).toMatchObject({ kind: 'marker', label, text: words });
});

test('output that opens alike but has records of its own for calls is not claimed', () => {
  const bytes = Buffer.from(jsonLines([init, { type: 'tool_call' }].map((one) => ({ session_id: 's', ...one }))));
  expect(glance({ path: 'file', bytes })?.format).not.toBe('claude-stream');
});

test('a request for permission and a summary of calls are bookkeeping', () => {
  const asking = { type: 'control_request', request: { tool_name: 'Bash', input: {} } };
  expect(stream([...work, asking, { type: 'tool_use_summary' }]).summary.reading).toBe('exact');
});
