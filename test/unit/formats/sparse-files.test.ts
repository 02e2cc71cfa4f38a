// Files that hold only what their format demands, and slips that every reader must take alike.
import { expect, test } from 'vitest';
import { epochMs } from '../../../src/core/model/clock';
import { eventNamedBy } from '../../../src/core/views/provider-error';
import * as claude from '../../support/claude-records';
import * as codex from '../../support/codex';
import { jsonLines, read, type Reading, underlined } from '../../support/traces';

const lines = (...records: unknown[]): Reading => read(jsonLines(records));
const at = (second: number): string => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const statuses = ({ events }: Reading): unknown[] => events.flatMap(({ status }) => status ?? []);
const busy = { type: 'error', error: { type: 'overloaded_error', message: 'Busy' } };
const tool = { 'gen_ai.operation.name': 'execute_tool' };

test.each<[string, string | object]>([
  ['anthropic', jsonLines([{ type: 'message_start', message: { id: 'm' } }, { type: 'message_stop' }])],
  ['anthropic', jsonLines([{ type: 'ping' }, busy])],
  ['openai-chat', 'data: {"error":{"message":"Busy","code":503}}\n\n'],
  ['openai-chat', { choices: [{ message: { content: 'Hello.' } }], usage: { completion_tokens: 2 } }],
  [
    'openai-responses',
    jsonLines(['created', 'failed'].map((name) => ({ type: `response.${name}`, response: { id: 'r' } }))),
  ],
  [
    'gemini',
    jsonLines([
      { sessionId: 's', projectHash: 'p' },
      { id: '1', type: 'user', content: 'Go.' },
    ]),
  ],
  ['copilot-cli', jsonLines([{ type: 'session.start', data: { sessionId: 's' } }])],
  ['pi', jsonLines([{ type: 'session', id: 's', cwd: '/work' }])],
  ['otel', [{ span_id: '1', start_time: 1, end_time: 2, attributes: tool }]],
  ['claux', { schema_version: 2, outcome: { status: 'running' }, tool_trace: [] }],
])('a sparse %s file is recognised (%#)', (format, content) => {
  expect(read(content).summary.format).toBe(format);
});

test.each<object>([
  { sessionId: 's', projectHash: 'p', theme: 'dark' },
  { span_id: '1', body: 'A log line', attributes: {} },
  { error: { message: 'Not found', code: 404 } },
  { schema_version: 1, result: null, outcome: { status: 'error' } },
])('%j is no trace', (content) => {
  expect(() => read(content)).toThrow('not an agent trace');
});

test('only a date or a number is a time', () => {
  expect(['12', 'step 3', '1767225600000', at(0)].map(epochMs)).toEqual([12, null, 1767225600000, 1767225600000]);
});

test('a claux transcript that has lost its messages has one fault', () => {
  const content = { schema_version: 2, outcome: { status: 'running' }, tool_trace: [{ id: 'a', name: 'Bash' }] };
  expect(read(content).problems).toEqual(['invalid-field']);
});

test('a claux transcript needs no totals', () => {
  expect(read({ schema_version: 2, outcome: { status: 'running' }, messages: [] }).problems).toEqual([]);
});

test.each<[string, object[], object[]]>([
  ['""', [claude.text(''), claude.use('a')], []],
  ['"a.1"', [claude.use('a.1')], []],
  ['"ls"', [{ ...claude.use('a'), input: 'ls' }], []],
  ['"tool_result"', [claude.use('a')], [claude.text('Here:')]],
])('Anthropic refuses the request at %s, and other models need not', (token, asked, before) => {
  const answer = { type: 'tool_result', tool_use_id: token === '"a.1"' ? 'a.1' : 'a' };
  const messages = [
    { role: 'assistant', content: asked },
    { role: 'user', content: [...before, answer] },
  ];
  const text = JSON.stringify({ model: 'claude-a', messages }, null, 2);
  expect(read(text).findings.map((finding) => [finding.severity, underlined(text, finding)])).toEqual([
    ['warning', token],
  ]);
  expect(read({ model: 'other', messages }).findings).toEqual([]);
});

test("a tear in a result's id is one fault, also beside results that are whole", () => {
  const results = ['a', 'b'].map((id) => ({ tool_use_id: id, type: 'tool_result' }));
  const messages = [
    { role: 'assistant', content: [claude.use('a'), claude.use('b')] },
    { role: 'user', content: results },
  ];
  const text = JSON.stringify({ messages }, null, 2).replace('"tool_use_id": "a",', '"tool_use_id": "to');
  expect(read(text).problems).toEqual(['invalid-json']);
});

test('a bad token count costs no other', () => {
  const usage = { input_tokens: 'many', output_tokens: 4 };
  const response = read({ type: 'message', role: 'assistant', content: [], stop_reason: 'end_turn', usage });
  const message = { id: '1', type: 'gemini', content: 'Done.', tokens: { input: 'many', output: 4, total: 9 } };
  for (const { summary, problems } of [response, read({ sessionId: 's', projectHash: 'p', messages: [message] })]) {
    expect(summary.usage).toMatchObject({ inputTokens: null, outputTokens: 4 });
    expect(problems).toEqual(['invalid-field']);
  }
});

test('Claude Code: the first record may continue another file, but not close a loop', () => {
  const answer = claude.assistant('m', claude.text('Done.'));
  const startingFrom = (parentUuid: string): string[] =>
    read(claude.log([claude.user('Go.', { parentUuid }), answer])).problems;
  expect(['elsewhere', 'u0', 'u1'].map(startingFrom)).toEqual([[], ['parent-cycle'], ['parent-cycle']]);
});

test('Claude Code: a result that is whole exchanges ahead of its call is an orphan', () => {
  const talk = ['m1', 'm2'].flatMap((id) => [claude.assistant(id, claude.text('Yes.')), claude.user('Go on.')]);
  const records = [claude.result('a'), ...talk, claude.assistant('m3', claude.use('a'))];
  expect(read(claude.log(records)).problems).toEqual(['orphan-result']);
});

test('Claude stream: a sub-agent that hands in its answer has passed over its open call', () => {
  const asked = [
    claude.assistant('m', claude.use('task', 'Task')),
    claude.assistant('n', claude.use('a'), {}, { parent_tool_use_id: 'task' }),
  ];
  const problems = (ending: claude.Fields): string[] =>
    lines(...[...asked, ending].map((record) => ({ session_id: 's', ...record }))).problems;
  expect(problems(claude.result('task'))).toEqual(['unanswered-call']);
  expect(problems(claude.result('task', { tool_use_result: { status: 'async_launched' } }))).toEqual([]);
  expect(problems(claude.result('task', {}, { is_error: true }))).toEqual([]);
});

test.each([
  ['Exit code: 2', 'error'],
  ['Script failed\nTypeError: x', 'error'],
  ['Wall time: 1.0 seconds\nProcess exited with code 3\n', 'error'],
  ['Script failed to impress, says the review', 'ok'],
])('Codex: %j is %s without an "Output:" line', (text, status) => {
  expect(statuses(lines(codex.meta(), codex.call('a'), codex.output('a', text)))).toEqual([status]);
});

test("Codex: a usage record takes the place of its request's token report", () => {
  const report = codex.event('token_count', { info: { last_token_usage: { input_tokens: 5, output_tokens: 9 } } });
  const record = {
    type: 'token_usage_record',
    payload: { response_id: 'r', usage: { input_tokens: 5, output_tokens: 7 } },
  };
  expect(lines(codex.meta(), ...codex.answer('Done.'), report, record).summary).toMatchObject({
    rounds: 1,
    usage: { outputTokens: 7 },
  });
});

test('what a reader adds for display is not counted as reasoning', () => {
  const events = ['ab', 'cde'].map((text) => codex.event('agent_reasoning', { text }));
  const message = { id: '1', type: 'gemini', thoughts: [{ subject: 'ab', description: 'cde' }] };
  expect(lines(codex.meta(), ...events).summary.reasoningChars).toBe(5);
  expect(read({ sessionId: 's', projectHash: 'p', messages: [message] }).summary.reasoningChars).toBe(5);
});

function copilot(...events: [type: string, data: object, parentId?: string][]): Reading {
  const all: typeof events = [['session.start', { sessionId: 's' }], ...events];
  return lines(
    ...all.map(([type, data, parentId], index) => ({
      type,
      data,
      id: `e${index}`,
      parentId: parentId ?? `e${index - 1}`,
      timestamp: at(index),
    })),
  );
}

test('Copilot CLI: a prompt that names no call is about the last to start, and an answer ends the turn', () => {
  const { events, summary } = copilot(
    ['tool.execution_start', { toolCallId: 'a', toolName: 'bash' }],
    ['permission.requested', { requestId: 'r' }],
    ['permission.completed', { requestId: 'r' }],
    ['tool.execution_complete', { toolCallId: 'a', success: true }],
    ['assistant.message', { content: 'Done.' }],
    ['session.shutdown', {}],
  );
  expect(events.find(({ kind }) => kind === 'call')?.durationMs).toBe(2000);
  expect(summary.status).toBe('completed');
});

test('Copilot CLI: one gap in the chain is a lost event, and several are a habit', () => {
  const after = (parentId: string): [string, object, string] => ['user.message', { content: 'Go.' }, parentId];
  expect(copilot(after('x')).problems).toEqual(['missing-parent']);
  expect(copilot(after('x'), after('y')).problems).toEqual([]);
});

test("VS Code chat: a call doesn't take its request's time as its start", () => {
  const response = [{ kind: 'toolInvocationSerialized', toolId: 'read', toolCallId: 'a' }];
  const { trace } = read({
    responderUsername: 'Agent',
    requests: [{ message: { text: 'Go.' }, timestamp: 5000, response }],
  });
  expect(trace.calls.map((call) => call.at)).toEqual([null]);
});

function pi(...entries: object[]): Reading {
  const chained = entries.map((entry, index) => ({
    type: 'message',
    id: `e${index}`,
    parentId: `e${index - 1}`,
    ...entry,
  }));
  return lines({ type: 'session', id: 's', cwd: '/work' }, ...chained);
}

test("pi: a total above its parts is a fault only where it can't hold reasoning", () => {
  const usage = { input: 1, output: 2, totalTokens: 50 };
  const problems = (api: string): string[] => pi({ message: { role: 'assistant', content: [], api, usage } }).problems;
  expect(['anthropic-messages', 'openai-completions'].map(problems)).toEqual([['usage-mismatch'], []]);
});

test("pi: a provider's message index counts the entries that a compaction kept", () => {
  const turn = [{ message: { role: 'user', content: 'Go.' } }, { message: { role: 'assistant', content: [] } }];
  const { inspection } = pi(
    ...turn,
    ...turn,
    { type: 'compaction', summary: 'So far.', firstKeptEntryId: 'e2' },
    ...turn,
  );
  expect(inspection.event(eventNamedBy(inspection, 'messages.1: empty content')!.id)).toMatchObject({
    kind: 'round',
    number: 2,
  });
});

test.each([
  [6, []],
  [8, []],
  [18, []],
  [2, ['usage-mismatch']],
  [99, ['usage-mismatch']],
])('OpenCode: a total of %i tokens raises %j', (total, problems) => {
  const tokens = { total, input: 1, output: 5, reasoning: 2, cache: { read: 10, write: 0 } };
  expect(
    read({ info: { id: 'ses_1' }, messages: [{ info: { role: 'assistant', tokens }, parts: [] }] }).problems,
  ).toEqual(problems);
});

test('OpenTelemetry: a tool that merely follows a failed request is not blamed on it', () => {
  const request = {
    span_id: '1',
    start_time: 1,
    end_time: 2,
    status: { code: 2 },
    attributes: { 'gen_ai.operation.name': 'chat' },
  };
  expect(read([request, { span_id: '2', start_time: 3, end_time: 4, attributes: tool }]).problems).toEqual([
    'provider-error',
  ]);
});
