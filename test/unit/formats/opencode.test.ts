import { expect, test } from 'vitest';
import { read, type Reading, readSample, sampleText } from '../../support/traces';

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
