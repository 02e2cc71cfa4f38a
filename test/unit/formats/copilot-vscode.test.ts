import { expect, test } from 'vitest';
import { positionOf } from '../../../src/core/analysis/location';
import { jsonLines, read, type Reading, readSample, sampleText, underlined } from '../../support/traces';

const request = (text: string, more: object = {}): object => ({
  requestId: text,
  message: { text },
  variableData: {},
  ...more,
});
const session = (...requests: unknown[]): object => ({ responderUsername: 'GitHub Copilot', requests });
const log = (...edits: object[]): string =>
  jsonLines([{ kind: 0, v: session(request('one', { response: [{ value: 'a' }, { value: 'b' }] })) }, ...edits]);
const invocation = (more: object): object => ({
  kind: 'toolInvocationSerialized',
  toolId: 'run_in_terminal',
  toolCallId: 'c1',
  isComplete: true,
  isConfirmed: { type: 1 },
  ...more,
});

function told({ events }: Reading): string[] {
  return events.map(({ text }) => text).filter(Boolean);
}

test('the sample is replayed, and each value leads to the line that wrote it', () => {
  const reading = readSample('formats/copilot-vscode.jsonl');
  expect(told(reading)).toEqual([
    'Open the bakery half an hour earlier.',
    'Look at the file before changing it.',
    '# Hours\nOpens at 7:00',
    'The file was edited.',
    'The bakery now opens at 6:30.',
    'Which file was that?',
    'It was `hours.md`.',
  ]);
  expect(reading.summary).toMatchObject({ status: 'completed', rounds: 4, toolCalls: 2, usage: { outputTokens: 119 } });
  const placed = reading.trace.events.filter(({ kind }) => kind === 'user' || kind === 'call');
  expect(placed.map((event) => positionOf(event).line)).toEqual([2, 5, 5, 9]);
  expect(reading.summary.waitingMs).toBe(13_800);
});

test.each<[string, object, string[]]>([
  ['appends', { kind: 2, k: ['requests', 0, 'response'], v: [{ value: 'c' }] }, ['one', 'abc']],
  ['cuts, then appends', { kind: 2, k: ['requests', 0, 'response'], i: 1, v: [{ value: 'c' }] }, ['one', 'ac']],
  ['only cuts', { kind: 2, k: ['requests'], i: 0 }, []],
  ['sets a leaf', { kind: 1, k: ['requests', 0, 'message', 'text'], v: 'two' }, ['two', 'ab']],
  ['deletes', { kind: 3, k: ['requests', 0, 'response'] }, ['one']],
  ['starts afresh', { kind: 0, v: session(request('new')) }, ['new']],
  ['is of an unknown kind', { kind: 9 }, ['one', 'ab']],
])('an edit that %s', (_, edit, texts) => {
  const reading = read(log(edit));
  expect([told(reading), reading.problems]).toEqual([texts, []]);
});

test.each<[unknown[], string]>([
  [['requests', 0, '__proto__', 'polluted'], '"__proto__"'],
  [['requests', 4e9], '['],
  [['requests', 3, 'result'], '['],
])('an edit of %j is refused and costs nothing else', (path, token) => {
  const text = log({ kind: 1, k: path, v: true });
  const reading = read(text);
  expect([told(reading), reading.problems]).toEqual([['one', 'ab'], ['invalid-field']]);
  expect(reading.findings.map((finding) => underlined(text, finding))).toEqual([expect.stringContaining(token)]);
});

test('a log that lost its first line still shows its requests', () => {
  const { summary, problems } = read(sampleText('formats/copilot-vscode.jsonl').replace(/^.*\n/, ''));
  expect([summary.toolCalls, problems]).toEqual([2, ['invalid-field']]);
});

test('a call that is both a part and in a round counts once, with the outcome of the part', () => {
  const toolCalls = [{ id: 'c1__vscode-17', name: 'run_in_terminal', arguments: '{"command":"ls"}' }];
  const result = { metadata: { toolCallRounds: [{ toolCalls }] } };
  const { events } = read(session(request('one', { response: [invocation({ isConfirmed: { type: 0 } })], result })));
  expect(events.filter(({ kind }) => kind === 'call')).toMatchObject([{ status: 'denied', input: { command: 'ls' } }]);
});

test.each<[object, string]>([
  [{}, 'ok'],
  [{ isConfirmed: false }, 'denied'],
  [{ isConfirmed: { type: 5 } }, 'denied'],
  [{ isConfirmed: undefined }, 'unknown'],
  [{ toolSpecificData: { terminalCommandState: { exitCode: 2 } } }, 'error'],
])('without rounds, a part with %j is a call that is %s', (more, status) => {
  const { trace } = read(session(request('one', { response: [invocation(more)] })));
  expect(trace.calls.map((call) => call.status)).toEqual([status]);
});

test.each<[object, string, string[]]>([
  [{ modelState: { value: 0 } }, 'running', []],
  [{ isCanceled: true }, 'interrupted', []],
  [{ modelState: { value: 2 }, result: { errorDetails: { message: 'Canceled' } } }, 'interrupted', []],
  [{ result: { errorDetails: { message: 'Too many requests' } } }, 'failed', ['provider-error']],
])('a request with %j is %s', (more, status, problems) => {
  expect(read(session(request('one', more)))).toMatchObject({ summary: { status }, problems });
});

test("input that is only the last round's is a lower bound", () => {
  const result = { metadata: { toolCallRounds: [{ toolCalls: [{ id: 'c', name: 'x' }] }, { response: 'done' }] } };
  const { summary } = read(session(request('one', { result, promptTokens: 50, completionTokens: 8 })));
  expect([summary.usage.inputTokens, summary.usage.outputTokens, summary.inputIsLowerBound]).toEqual([50, 8, true]);
});

test('a collection of HTTP requests is no chat', () => {
  expect(() => read({ requests: [{ requestId: '1', url: '/' }] })).toThrow(/not an agent trace/);
});

const toolCallRounds = [
  { id: 'a', toolCalls: [{ id: 'c1', name: 'run_in_terminal', arguments: '{}' }] },
  { id: 'b', response: 'Done.' },
];
const agentRequest = (more: object, metadata: object = {}): Reading =>
  read(session(request('go', { ...more, result: { metadata: { toolCallRounds, ...metadata } } })));

test('totals by model are whole, and name the model that "auto" chose', () => {
  const modelTotals = [{ model: 'm', inputTokens: 170, cachedTokens: 80, outputTokens: 4 }];
  const { summary } = agentRequest({ modelId: 'copilot/auto', promptTokens: 90, completionTokens: 4, modelTotals });
  expect(summary).toMatchObject({ models: ['m'], usageIsLowerBound: false, promptTokens: 170 });
  expect(summary.usage).toMatchObject({ inputTokens: 170, cacheReadTokens: 80, outputTokens: 4 });
});

test("the counts in the metadata are the last round's", () => {
  const { summary, trace } = agentRequest({}, { promptTokens: 90, outputTokens: 3 });
  expect([trace.rounds[1]?.usage, summary.usageIsLowerBound]).toMatchObject([
    { inputTokens: 90, outputTokens: 3 },
    true,
  ]);
});

test('a summary follows the round that it covers, once, and its request counts', () => {
  const summary = { toolCallRoundId: 'a', text: 'So far.', usage: { prompt_tokens: 50, completion_tokens: 5 } };
  const reading = agentRequest({ completionTokens: 4 }, { summary, summaries: [summary] });
  expect([told(reading), reading.summary.usage.outputTokens]).toEqual([['go', 'So far.', 'Done.'], 9]);
});

test.each([
  ['ERROR: Your input to the tool was invalid (must be string)', 'error'],
  ['The user chose to skip the tool call, they want to proceed without running it', 'denied'],
  ['ERROR: in a log that was read', 'ok'],
])('the result %j is %s', (value, status) => {
  expect(agentRequest({}, { toolCallResults: { c1: { content: [{ value }] } } }).trace.calls[0]?.status).toBe(status);
});

test("a command has the terminal's exit code and duration", () => {
  const response = [invocation({ toolSpecificData: { terminalCommandState: { exitCode: 2, duration: 40 } } })];
  for (const { trace } of [agentRequest({ response }), read(session(request('go', { response })))]) {
    expect(trace.calls[0]).toMatchObject({ status: 'error', durationMs: 40, extra: { badge: 'exit 2' } });
  }
});

test('a question is shown with its answer', () => {
  const response = [
    { kind: 'questionCarousel', questions: [{ id: 'q', title: 'Colour?' }], data: { q: { selectedValues: ['red'] } } },
  ];
  for (const reading of [agentRequest({ response }), read(session(request('go', { response })))]) {
    expect(told(reading).at(-1)).toBe('Colour?\nAnswer: red');
  }
});

test.each([
  [{ message: 'Filtered.', responseIsFiltered: true }, 'refusal', 'provider-error'],
  [{ message: 'Too long.', code: 'length' }, 'token-limit', 'output-truncated'],
])('the error %j is a stop for %s', (errorDetails, reason, rule) => {
  const { trace, problems } = read(session(request('go', { result: { errorDetails } })));
  expect([trace.facts.saw.stops.unusual[0]?.reason, problems]).toEqual([reason, [rule]]);
});

test('only the input is a lower bound where a request states its whole output', () => {
  const { summary } = agentRequest({ promptTokens: 90, completionTokens: 4 });
  expect(summary).toMatchObject({ usageIsLowerBound: true, inputIsLowerBound: true, outputIsLowerBound: false });
});
