import { describe, expect, test } from 'vitest';
import { readArguments } from '../../../src/core/model/body';
import { glance } from '../../../src/core/session/recognise';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

const outcomes = ({ events }: Reading): unknown[] =>
  events.filter(({ kind }) => kind === 'call').map(({ status, text }) => [status, text]);
const argumentsOf = ({ trace }: Reading): unknown[] => trace.calls.map(({ input }) => readArguments(input));

test.each([
  ['gemini-api.sse', 'gemini-api', null],
  ['gemini-interactions.jsonl', 'gemini-interactions', null],
  ['bedrock.jsonl', 'bedrock', 850],
  ['ollama.jsonl', 'ollama', 4500],
])('the stream %s is one response, with its fragments merged', (sample, format, modelMs) => {
  const reading = readSample(`formats/${sample}`);
  expect(reading.summary).toMatchObject({
    format,
    modelMs,
    status: 'completed',
    rounds: 1,
    usage: { inputTokens: 40, outputTokens: 30 },
  });
  expect(argumentsOf(reading)).toEqual([{ road: 'pass' }]);
  for (const { kind, text } of reading.events)
    if (kind === 'text' || kind === 'reasoning') expect(text).toMatch(/^[A-Z].*\.$/);
  expect(reading.findings).toEqual([]);
});

test.each(['gemini-api.request.json', 'bedrock.request.json', 'adk.json'])('%s pairs its call and result', (sample) => {
  const reading = readSample(`formats/${sample}`);
  expect(outcomes(reading)).toEqual([['ok', 'Open; chains required above 1,800 m']]);
  expect(reading).toMatchObject({ summary: { rounds: 2 }, findings: [] });
});

test.each<[string, object]>([
  ['an election', { candidates: [{ name: 'A', content: 'Programme' }] }],
  ['a table of contents', { contents: [{ title: 'One', parts: [{ page: 1 }] }] }],
  ['typed parts', [{ role: 'model', parts: [{ type: 'text', text: 'Hi' }] }]],
  ['a task list', { model: 'kanban', done: true, message: 'Shipped' }],
  ['a changelog', { events: [{ author: 'build', content: 'Release', id: 1 }] }],
])('%s is no trace', (_, value) => {
  expect(glance({ path: 'file', bytes: Buffer.from(JSON.stringify(value)) })?.format ?? '').not.toMatch(
    /gemini|ollama|adk|bedrock/,
  );
});

describe('the Gemini API', () => {
  const chunk = (parts: object[], finishReason?: string, more: object = {}): object => ({
    candidates: [{ content: { role: 'model', parts }, finishReason }],
    ...more,
  });
  const call = (name: string): object => ({ functionCall: { name, args: {} } });
  const result = (name: string, response: object): object => ({ functionResponse: { name, response } });
  const history = (...turns: object[][]): object => ({
    contents: turns.map((parts, index) => ({ role: index % 2 ? 'user' : 'model', parts })),
  });

  test('results without ids pair by name and order', () => {
    const answers = [result('b', { error: 'no' }), result('a', { output: 'first' }), result('a', { output: 'second' })];
    const reading = read(history([call('a'), call('a'), call('b')], answers));
    expect(outcomes(reading)).toEqual([
      ['ok', 'first'],
      ['ok', 'second'],
      ['error', 'no'],
    ]);
    expect(reading.findings).toEqual([]);
  });

  test('arguments that come as paths and values add up to their JSON', () => {
    const pieces = [
      { jsonPath: '$.to', stringValue: 'A "b' },
      { jsonPath: '$.to', stringValue: '"' },
      { jsonPath: '$.stops[0].name', stringValue: 'x' },
      { jsonPath: '$.stops[0].wait', numberValue: 0 },
      { jsonPath: '$.stops[1].tags[0]', boolValue: false },
      { jsonPath: "$['a.b']", nullValue: 'NULL_VALUE' },
    ];
    const fragments = pieces.map((piece) => chunk([{ functionCall: { partialArgs: [piece], willContinue: true } }]));
    const reading = read(
      jsonLines([
        chunk([{ functionCall: { name: 'plan', willContinue: true } }]),
        ...fragments,
        chunk([{ functionCall: {} }], 'STOP'),
      ]),
    );
    expect(argumentsOf(reading)).toEqual([
      { to: 'A "b"', stops: [{ name: 'x', wait: 0 }, { tags: [false] }], 'a.b': null },
    ]);
  });

  test('an SDK dump in snake case has its code run by the provider', () => {
    const parts = [
      { executable_code: { code: '1/0' }, text: null },
      { code_execution_result: { outcome: 'OUTCOME_FAILED', output: 'Zero' } },
    ];
    const reading = read({
      candidates: [{ content: { parts }, finish_reason: 'STOP' }],
      usage_metadata: { prompt_token_count: 9, cached_content_token_count: 4 },
    });
    expect(outcomes(reading)).toEqual([['error', 'Zero']]);
    expect(reading.summary).toMatchObject({ promptTokens: 9, usage: { cacheReadTokens: 4, outputTokens: null } });
  });

  test('usage after the last chunk is of the same response, and a request that repeats it adds only the rest', () => {
    const ask = { role: 'user', parts: [{ text: 'Go' }] };
    const again = {
      contents: [ask, { role: 'model', parts: [call('a')] }, { role: 'user', parts: [result('a', { output: 'yes' })] }],
    };
    const reading = read(
      jsonLines([
        { contents: [ask] },
        chunk([call('a')], 'STOP'),
        { usageMetadata: { candidatesTokenCount: 7 } },
        again,
        chunk([{ text: 'Done' }], 'STOP'),
      ]),
    );
    expect(reading).toMatchObject({ summary: { rounds: 2, usage: { outputTokens: 7 } }, findings: [] });
    expect(outcomes(reading)).toEqual([['ok', 'yes']]);
  });

  const half = chunk([{ text: 'Half' }]);
  test.each<[string, unknown]>([
    ['output-truncated', chunk([{ text: 'Half' }], 'MAX_TOKENS')],
    ['provider-error', chunk([], 'MALFORMED_FUNCTION_CALL')],
    ['provider-error', { promptFeedback: { blockReason: 'SAFETY' } }],
    ['provider-error', [half, { error: { code: 503, message: 'Overloaded', status: 'UNAVAILABLE' } }]],
    ['stream-incomplete', [half, half]],
    ['unanswered-call', history([call('a'), call('b')], [result('a', {})])],
    ['orphan-result', history([{ text: 'Hi' }], [result('a', {})])],
  ])('%s', (rule, content) => {
    expect(read(JSON.stringify(content)).problems).toEqual([rule]);
  });
});

describe('Gemini Interactions', () => {
  const answer = { type: 'function_result', call_id: 'c1', result: 'yes' };

  test('a whole interaction has its steps, hosted ones too', () => {
    const steps = [
      { type: 'google_search_call', id: 's1', arguments: {} },
      { type: 'google_search_result', call_id: 's1', result: 'found' },
      { type: 'model_output', content: [{ type: 'text', text: 'Here' }] },
    ];
    const reading = read({ object: 'interaction', status: 'completed', steps });
    expect(outcomes(reading)).toEqual([['ok', 'found']]);
    expect(reading.events).toContainEqual(expect.objectContaining({ kind: 'text', text: 'Here' }));
  });

  test('a result needs no call after a stored interaction', () => {
    expect(read({ model: 'm', input: [answer], previous_interaction_id: 'i1' }).problems).toEqual([]);
    expect(read({ model: 'm', input: [answer] }).problems).toEqual(['orphan-result']);
  });
});

describe('Bedrock', () => {
  const start = { messageStart: { role: 'assistant' } };
  const cut = [
    { contentBlockStart: { contentBlockIndex: 0, start: { toolUse: { toolUseId: 'a', name: 'find' } } } },
    { contentBlockDelta: { contentBlockIndex: 0, delta: { toolUse: { input: '{"q' } } } },
  ];

  test.each<[string, object[]]>([
    ['output-truncated', [start, ...cut, { messageStop: { stopReason: 'max_tokens' } }]],
    ['invalid-arguments', [start, ...cut, { messageStop: { stopReason: 'tool_use' } }]],
    ['provider-error', [start, ...cut, { throttlingException: { message: 'Slow down' } }]],
  ])('%s', (rule, events) => {
    expect(read(jsonLines(events)).problems).toEqual([rule]);
  });

  test("a result's status tells a failure", () => {
    const messages = [
      { role: 'assistant', content: [{ toolUse: { toolUseId: 'a', name: 'find', input: {} } }] },
      {
        role: 'user',
        content: [{ toolResult: { toolUseId: 'a', status: 'error', content: [{ text: 'no' }] } }, { cachePoint: {} }],
      },
    ];
    expect(outcomes(read(messages))).toEqual([['error', 'no']]);
  });
});

describe('Ollama', () => {
  test('results pair by name, or else by order', () => {
    const calls = ['a', 'b', 'c'].map((name) => ({ function: { name, arguments: {} } }));
    const results = [{ tool_name: 'c', content: 'third' }, { content: 'first' }, { content: 'second' }];
    const messages = [{ role: 'assistant', tool_calls: calls }, ...results.map((one) => ({ role: 'tool', ...one }))];
    expect(outcomes(read({ model: 'm', messages }))).toEqual([
      ['ok', 'first'],
      ['ok', 'second'],
      ['ok', 'third'],
    ]);
  });

  test('a generated text that stops at the limit is reported', () => {
    const { events, problems } = read(
      jsonLines([
        { model: 'm', response: 'Ha', done: false },
        { model: 'm', response: 'lf', done: true, done_reason: 'length' },
      ]),
    );
    expect([events[1]?.text, problems]).toEqual(['Half', ['output-truncated']]);
  });
});

describe('ADK', () => {
  const event = (author: string, part: object, more: object = {}): object => ({
    author,
    invocationId: 'i',
    content: { parts: [part] },
    ...more,
  });
  const ask = event('user', { text: 'Go' });
  const call = { functionCall: { id: 'c1', name: 'find', args: {} } };
  const result = { functionResponse: { id: 'c1', name: 'find', response: {} } };
  const answer = event('lead', { text: 'Done' });

  test.each<[string, object[], string[]]>([
    [
      'agents that run in parallel',
      [
        event('a', call, { branch: 'p.a' }),
        event('b', { text: 'Hi' }, { branch: 'p.b' }),
        event('a', result, { branch: 'p.a' }),
      ],
      [],
    ],
    ['a long-running call', [event('lead', call, { longRunningToolIds: ['c1'] }), ask, answer], []],
    ['a lost result', [event('lead', call), ask, answer], ['unanswered-call']],
    ['an error', [{ author: 'lead', invocationId: 'i', errorCode: 'RESOURCE_EXHAUSTED' }], ['provider-error']],
  ])('findings on %s', (_, events, rules) => {
    expect(read(jsonLines([ask, ...events])).problems).toEqual(rules);
  });

  test("a live capture's fragments count once, under the agent's name, and a hand-off is shown", () => {
    const handOff = event('lead', { text: 'Done' }, { actions: { transferToAgent: 'billing' } });
    const { events, summary } = read(jsonLines([ask, event('lead', { text: 'Do' }, { partial: true }), handOff]));
    expect(summary.rounds).toBe(1);
    expect(events.slice(-2)).toMatchObject([{ label: 'lead', text: 'Done' }, { label: 'Handed over to billing' }]);
  });
});
