import { expect, test } from 'vitest';
import { jsonLines, read, type Reading, readSample, sampleText } from '../../support/traces';

type Fields = Record<string, unknown>;

const tokens = { input: 10, output: 5, reasoning: 2 };
const ask = (id: string, ...parts: Fields[]): Fields => ({
  info: { id, role: 'user' },
  parts: [{ type: 'text', text: id }, ...parts],
});
const reply = (parts: Fields[], info: Fields = {}): Fields => ({
  info: { role: 'assistant', tokens, cost: 0, finish: 'stop', ...info },
  parts,
});
const tool = (state: Fields, name = 'bash'): Fields => ({ type: 'tool', callID: 't1', tool: name, state });
const session = (messages: Fields[], info: Fields = {}): Reading =>
  read({ info: { id: 'ses_1', version: '1.2.0', ...info }, messages });

test('the sample is read, also behind the status line of the export', () => {
  const { summary, trace, problems } = readSample('formats/opencode.json');
  expect(summary).toMatchObject({
    format: 'opencode',
    status: 'completed',
    toolCalls: 2,
    usage: { outputTokens: 147 },
  });
  expect(trace.calls[1]).toMatchObject({ durationMs: 85, basis: 'elapsed' });
  expect(problems).toEqual([]);
  expect(read(`Exporting session: ses_1\n${sampleText('formats/opencode.json')}`).summary.usage).toEqual(summary.usage);
});

test.each([
  ['1.3.15', undefined, 5],
  ['1.3.16', undefined, 7],
  ['1.17.0', undefined, 7],
  ['1.2.0', 17, 7],
  ['1.17.0', 15, 5],
])('output tokens in %s with a total of %s', (version, total, output) => {
  expect(session([reply([], { tokens: { ...tokens, total } })], { version }).summary.usage.outputTokens).toBe(output);
});

test('steps count once, and a cost of zero is unknown', () => {
  const step = { type: 'step-finish', tokens };
  const { usage } = session([reply([step]), reply([step, step])]).summary;
  expect(usage).toMatchObject({ outputTokens: 15, costUsd: null });
});

test.each<[Fields, string]>([
  [tool({ status: 'completed', metadata: { exit: 0 } }), 'ok'],
  [tool({ status: 'completed', metadata: { exit: 2 } }), 'error'],
  [tool({ status: 'completed' }, 'invalid'), 'error'],
  [tool({ status: 'error', error: 'No such file' }), 'error'],
  [tool({ status: 'error', error: 'Error: The user rejected permission to use this tool.' }), 'denied'],
  [tool({ status: 'running' }), 'pending'],
])('%j is %s', (part, status) => {
  expect(session([reply([part])]).events.at(-1)?.status).toBe(status);
});

test('injected text is no part of the prompt, and a compaction holds its summary', () => {
  const { events } = session([
    ask('typed', { type: 'text', text: 'added', synthetic: true }, { type: 'compaction' }),
    reply([{ type: 'text', text: 'So far' }], { summary: true }),
  ]);
  expect(events.slice(1, 4)).toMatchObject([
    { kind: 'user', text: 'typed' },
    { kind: 'note', text: 'added' },
    { label: 'Context compacted', text: 'So far' },
  ]);
});

test('a compaction lasts as long as the request for its summary', () => {
  const summary = reply([{ type: 'text', text: 'So far' }], {
    summary: true,
    time: { created: 1000, completed: 9000 },
  });
  const { trace } = session([ask('a', { type: 'compaction' }), summary]);
  expect(trace.events.find(({ extra }) => extra?.marker === 'compaction')).toMatchObject({
    at: 1000,
    durationMs: 8000,
  });
});

test('a revert abandons its message and all after it', () => {
  const { trace } = session([ask('a'), reply([]), ask('b'), reply([])], { revert: { messageID: 'b' } });
  expect(trace.rounds.map(({ abandoned }) => abandoned)).toEqual([false, true]);
});

test.each<[string, Fields[], string[]]>([
  ['an abort', [reply([tool({ status: 'pending' })], { error: { name: 'MessageAbortedError' } }), ask('a')], []],
  ['an unknown part', [reply([{ type: 'novel' }])], []],
  [
    'an error after a tool ran',
    [reply([tool({ status: 'completed' })], { error: { name: 'APIError' } })],
    ['provider-error'],
  ],
  ['a call that never ended', [reply([tool({ status: 'running' })]), ask('a')], ['unanswered-call']],
  ['the token limit', [reply([], { finish: 'length' })], ['output-truncated']],
  ['a message without parts', [{ info: { role: 'user' } }], ['invalid-field']],
  ['one id twice', [ask('a'), ask('a')], ['duplicate-event-id']],
])('findings on %s', (_, messages, rules) => {
  expect(session(messages).problems).toEqual(rules);
});

const timeout = '\n<shell_metadata>\nshell tool terminated command after exceeding timeout 5 ms.\n</shell_metadata>';

test('a command that timed out has failed, although it has no exit code', () => {
  const [call] = session([reply([tool({ status: 'completed', output: timeout, metadata: { exit: null } })])]).trace
    .calls;
  expect([call?.status, call?.extra?.badge]).toEqual(['error', 'timed out']);
});

test("the wait for an answer is the person's", () => {
  const { summary } = session([reply([tool({ status: 'completed', time: { start: 1000, end: 9000 } }, 'question')])]);
  expect(summary).toMatchObject({ waitingMs: 8000, toolMs: 0 });
});

test.each([
  [{ finish: 'content-filter' }, ['response-stopped']],
  [{ error: { name: 'ContentFilterError', data: { message: 'Blocked' } } }, ['provider-error']],
])('%j is a refusal', (info, expected) => {
  const { trace, problems } = session([reply([], info)]);
  expect([trace.facts.saw.stops.unusual[0]?.reason, trace.events.at(-1)?.extra?.marker]).toEqual([
    'refusal',
    'refusal',
  ]);
  expect(problems).toEqual(expected);
});

const step = (more: Fields = {}): Fields => ({ type: 'assistant', content: [], tokens, finish: 'stop', ...more });
const secondVersion = (messages: Fields[], info: Fields = {}): Reading =>
  session(messages, { version: undefined, location: { directory: '/srv' }, ...info });

test('the sample of version 2 is read', () => {
  const { summary, trace, events } = readSample('formats/opencode.2.json');
  expect(summary).toMatchObject({ status: 'completed', rounds: 2, usage: { outputTokens: 53, costUsd: 0.003 } });
  expect(trace.rounds.map(({ durationMs }) => durationMs)).toEqual([1800, 1800]);
  expect(events.find(({ kind }) => kind === 'call')).toMatchObject({ text: '36\n', durationMs: 120, status: 'ok' });
});

test.each([
  [{ status: 'completed', metadata: { exit: 2 } }, 'error', 'exit 2'],
  [{ status: 'completed', metadata: { timeout: true } }, 'error', 'timed out'],
  [{ status: 'completed', metadata: { signal: 'SIGKILL' } }, 'error', 'killed'],
  [
    { status: 'completed', metadata: { error: true, toolCalls: [{ tool: 'read', status: 'completed' }] } },
    'error',
    undefined,
  ],
  [{ status: 'error', error: { type: 'permission.rejected', message: 'Not now' } }, 'denied', undefined],
  [{ status: 'error', error: { type: 'aborted', message: 'Tool execution interrupted' } }, 'error', 'aborted'],
  [{ status: 'streaming', input: '{"comm' }, 'pending', undefined],
])('in version 2, the tool state %j', (state, status, badge) => {
  const { trace, summary } = secondVersion([step({ content: [{ type: 'tool', id: 'c', name: 'shell', state }] })]);
  expect([trace.calls[0]?.status, trace.calls[0]?.extra?.badge, summary.toolCalls]).toEqual([status, badge, 1]);
});

const overload = { type: 'provider.internal', message: 'Overloaded' };

test.each<[string, Fields[], string, string[]]>([
  [
    'a failure that is told twice',
    [step({ finish: 'error', error: overload }), { type: 'idle', outcome: 'failed', error: overload }],
    'failed',
    ['provider-error'],
  ],
  [
    'a failure before any response',
    [{ type: 'idle', outcome: 'failed', error: overload }],
    'failed',
    ['provider-error'],
  ],
  ['an abort', [step({ finish: 'error', error: { type: 'aborted', message: 'Step interrupted' } })], 'interrupted', []],
  ['a retry to come', [step({ finish: undefined, retry: { attempt: 1, error: overload } })], 'running', []],
  ['the token limit', [step({ finish: 'length' })], 'completed', ['output-truncated']],
  ['other messages', [step(), { type: 'shell', command: 'ls' }, { type: 'agent-switched' }], 'completed', []],
])('in version 2, %s', (_, messages, status, expected) => {
  const { summary, problems } = secondVersion(messages);
  expect([summary.status, problems]).toEqual([status, expected]);
});

test("in version 2, compactions count, and so does the session's total where it is higher", () => {
  const messages = [step(), { type: 'compaction', status: 'completed', summary: 'So far', tokens }];
  const outputWith = (output: number): number | null =>
    secondVersion(messages, { tokens: { output } }).summary.usage.outputTokens;
  expect([outputWith(0), outputWith(20)]).toEqual([14, 20]);
});

test('the output of a run has a round for each step', () => {
  const { summary, trace } = readSample('formats/opencode-run.jsonl');
  expect(summary).toMatchObject({ format: 'opencode-run', status: 'completed', usage: { outputTokens: 53 } });
  expect([...trace.rounds, ...trace.calls].map(({ durationMs }) => durationMs)).toEqual([1400, 910, 90]);
});

test("a run of version 2 wraps a tool's metadata, and may end in an error", () => {
  const state = { status: 'completed', output: '', metadata: { metadata: { exit: 1 } } };
  const events = [
    { type: 'tool_use', part: { type: 'tool', partID: 'p', id: 'c', tool: 'shell', state } },
    { type: 'error', error: overload },
  ];
  const { summary, problems } = read(jsonLines(events.map((event) => ({ ...event, sessionID: 'ses_1' }))));
  expect([summary.failedCalls, summary.status, problems]).toEqual([1, 'failed', ['provider-error']]);
});
