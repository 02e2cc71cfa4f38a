import { describe, expect, test } from 'vitest';
import { callsOf, sse, statusesOf, textsOf } from '../../support/openai';
import { jsonLines, read, readSample, sampleText } from '../../support/traces';

type Fields = Record<string, unknown>;

const USAGE = { inputTokens: 500, outputTokens: 62, cacheReadTokens: 192 };
const NO_USAGE = { inputTokens: null, outputTokens: null };

test.each([
  ['langchain.json', 'langchain', USAGE, 'error'],
  ['langchain-stream.jsonl', 'langchain', USAGE, 'error'],
  ['ai-sdk.json', 'ai-sdk', NO_USAGE, 'error'],
  ['ai-sdk-ui.json', 'ai-sdk', NO_USAGE, 'error'],
  ['ai-sdk.sse', 'ai-sdk', NO_USAGE, 'error'],
  ['pydantic-ai.json', 'pydantic-ai', USAGE, 'error'],
  ['ag-ui.sse', 'ag-ui', USAGE, 'ok'],
])('%s tells the run that the other samples tell', (name, format, usage, secondStatus) => {
  const reading = readSample(`formats/${name}`);
  expect(reading.summary).toMatchObject({ format, reading: 'exact', status: 'completed', rounds: 2, usage });
  expect(callsOf(reading)).toEqual([
    ['check_stock', { shop: 'Leeds' }],
    ['check_stock', { shop: 'York' }],
  ]);
  expect(statusesOf(reading)).toEqual(['ok', secondStatus]);
  expect(textsOf(reading, 'call')[1]).toBe('The York shop is offline.');
  expect(textsOf(reading, 'reasoning')).toEqual(['Each shop needs its own look-up.']);
  expect(textsOf(reading, 'text')).toEqual(['Leeds has four; York did not answer.']);
});

test.each(['langchain.json', 'pydantic-ai.json', 'ag-ui.sse'])('%s reports a count that is no number', (name) => {
  const { problems, summary } = read(sampleText(`formats/${name}`).replace(/(input_?tokens": ?)\d+/i, '$1"n/a"'));
  expect([problems, summary.usage.outputTokens]).toEqual([['invalid-field'], 62]);
});

describe('LangChain', () => {
  const flat = (type: string, content: unknown, more: Fields = {}): Fields => ({
    type,
    content,
    additional_kwargs: {},
    ...more,
  });
  const ask = flat('human', 'Go');
  const call = flat('ai', '', { id: 'a', tool_calls: [{ id: 'c', name: 'task', args: { n: 1 } }] });
  const result = flat('tool', 'done', { tool_call_id: 'c' });

  test('a call that is spelled three times is one call, in each form of a message', () => {
    const fields = {
      content: [{ type: 'tool_use', id: 'c', name: 'task', input: { n: 1 } }],
      additional_kwargs: { tool_calls: [{ id: 'c', function: { name: 'task', arguments: '{"n":1}' } }] },
      tool_calls: call.tool_calls,
    };
    const constructed = { lc: 1, type: 'constructor', id: ['langchain_core', 'messages', 'AIMessage'], kwargs: fields };
    for (const message of [{ type: 'ai', ...fields }, { type: 'ai', data: fields }, constructed]) {
      expect(callsOf(read([message]))).toEqual([['task', { n: 1 }]]);
    }
  });

  test('a call that could not be parsed is reported, and needs no result', () => {
    const invalid = flat('ai', '', { invalid_tool_calls: [{ id: 'c', name: 'task', args: '{"n":' }] });
    expect(read([ask, invalid, ask]).problems).toEqual(['invalid-arguments']);
  });

  test('a repeated state adds only what is new, even without ids', () => {
    const states = [[ask], [ask, call], [ask, call, result], [ask, call, result, ask]];
    const reading = read(jsonLines(states.map((messages) => ['values', { messages }])));
    expect(textsOf(reading, 'user')).toEqual(['Go', 'Go']);
    expect([statusesOf(reading), reading.problems]).toEqual([['ok'], []]);
  });

  test('the usage of chunks adds up, and parallel responses stay apart', () => {
    const chunk = (id: string, text: string): unknown => [
      flat('AIMessageChunk', text, { id, usage_metadata: { output_tokens: 2 } }),
      {},
    ];
    const reading = read(jsonLines([chunk('a', 'O'), chunk('b', 'T'), chunk('a', 'ne'), chunk('b', 'wo')]));
    expect([textsOf(reading, 'text'), reading.summary.usage.outputTokens]).toEqual([['One', 'Two'], 8]);
  });

  test('a server sends either each chunk with its metadata, or the sum so far', () => {
    const chunk = (text: string): Fields => flat('ai', text, { id: 'a', tool_call_chunks: [] });
    const pairs = ['O', '', 'ne'].map((text) => [chunk(text), {}]);
    const sums = ['O', 'O', 'One'].map((text) => [chunk(text)]);
    expect([pairs, sums].map((records) => textsOf(read(jsonLines(records)), 'text'))).toEqual([['One'], ['One']]);
  });

  test('a graph inside a tool is a sub-agent under its call', () => {
    const update = (graphs: string[], message: Fields): unknown => [graphs, { node: { messages: [message] } }];
    const { events } = read(
      jsonLines([update([], call), update(['tools:1'], flat('ai', 'Inner')), update([], result)]),
    );
    expect(events.find(({ text }) => text === 'Inner')?.depth).toBe(1);
  });

  test("the server's protocol is merged, timed and counted once", () => {
    const event = (method: string, timestamp: number, data: Fields): Fields => ({
      method,
      params: { namespace: [], timestamp, data },
    });
    const fields = (args: string): Fields => ({ type: 'tool_call_chunk', id: 'c', name: 'task', args });
    const delta = (args: string): Fields =>
      event('messages', 10, {
        event: 'content-block-delta',
        index: 0,
        delta: { type: 'block-delta', fields: fields(args) },
      });
    const stream = [
      event('messages', 10, { event: 'message-start', id: 'a', usage: { output_tokens: 1 } }),
      delta('{"n"'),
      delta('{"n":1}'),
      event('messages', 30, { event: 'message-finish', usage: { output_tokens: 9 } }),
      event('tools', 50, { event: 'tool-error', tool_call_id: 'c', message: 'No' }),
      { method: 'lifecycle', params: { namespace: ['tools:1'], data: { event: 'completed' } } },
      event('values', 60, { messages: [call, result] }),
    ];
    const reading = read(sse(stream));
    expect(callsOf(reading)).toEqual([['task', { n: 1 }]]);
    expect(reading.summary).toMatchObject({ rounds: 1, failedCalls: 1, usage: { outputTokens: 9 } });
    expect([reading.trace.rounds[0]?.durationMs, reading.trace.calls[0]?.durationMs]).toEqual([20, 40]);
    expect(reading.trace.main.subAgents).toEqual([]);
    expect(reading.problems).toEqual([]);
    expect(read(sse(stream.slice(0, 2))).problems).toEqual(['stream-incomplete']);
  });

  test('an unknown block makes the reading partial', () => {
    expect(read([flat('ai', [{ type: 'spoken_text', value: 'Hello' }])]).summary.reading).toBe('partial');
  });
});

describe('the AI SDK', () => {
  const call = { type: 'tool-input-available', toolCallId: 'c', toolName: 'pay', input: {} };
  const answer = (parts: Fields[], metadata?: Fields): Fields => ({ id: '', role: 'assistant', parts, metadata });

  test('a stream may end at an approval, and another open with the result', () => {
    const denied = { type: 'tool-output-denied', toolCallId: 'c' };
    const asking = [call, { type: 'tool-approval-request', toolCallId: 'c' }, { type: 'finish' }];
    expect([asking, [denied]].map((chunks) => read(sse(chunks)).problems)).toEqual([[], []]);
    expect(statusesOf(read(sse([...asking, denied])))).toEqual(['denied']);
  });

  test('a preliminary output and a repeated error are no second results', () => {
    const output = { type: 'tool-output-available', toolCallId: 'c', output: 'done' };
    const refused = ['input', 'output'].map((side) => ({
      ...call,
      type: `tool-${side}-error`,
      toolCallId: 'd',
      errorText: 'Bad',
    }));
    const reading = read(
      sse([call, { ...output, output: 'wait', preliminary: true }, output, ...refused, { type: 'finish' }]),
    );
    expect([textsOf(reading, 'call'), reading.problems]).toEqual([['done', 'Bad'], []]);
  });

  test('a stream that is cut, fails or is aborted says so', () => {
    expect(read(sse([call])).problems).toEqual(['stream-incomplete']);
    expect(read(sse([call, { type: 'error', errorText: 'Busy' }, { type: 'finish' }])).summary.status).toBe('failed');
    expect(read(sse([call, { type: 'abort' }])).summary.status).toBe('interrupted');
  });

  test("version 4's parts and the application's usage are read", () => {
    const toolInvocation = { state: 'result', toolCallId: 'c', toolName: 'pay', args: { sum: 3 }, result: 'paid' };
    const reading = read([answer([{ type: 'tool-invocation', toolInvocation }], { usage: { completionTokens: 7 } })]);
    expect([callsOf(reading), textsOf(reading, 'call')]).toEqual([[['pay', { sum: 3 }]], ['paid']]);
    expect(reading.trace.rounds[0]?.usage?.outputTokens).toBe(7);
  });

  test('a list of messages on each line is a run of its own', () => {
    const chat = [answer([{ type: 'text', text: 'Hello' }])];
    expect(read(jsonLines([chat, chat])).summary.traces).toHaveLength(2);
  });
});

describe('Pydantic AI', () => {
  const call = { part_kind: 'tool-call', tool_name: 'final_result', tool_call_id: 'c', args: {} };
  const response = { kind: 'response', provider_response_id: 'r', usage: { response_tokens: 5 }, parts: [call] };
  const request = (more: Fields): Fields => ({
    kind: 'request',
    parts: [{ ...call, part_kind: 'tool-return', ...more }],
  });

  test('instructions are shown once, and rounds and calls are timed', () => {
    const { trace, events } = readSample('formats/pydantic-ai.json');
    expect(events.filter(({ label }) => label === 'System prompt')).toHaveLength(1);
    expect([...trace.rounds, ...trace.calls].map(({ durationMs }) => durationMs)).toEqual([1500, 800, 250, 800]);
  });

  test('a response that is logged twice counts once, and a structured answer ends the run', () => {
    const { summary, problems } = read({ agent_name: 'a', messages: [response, response, request({})] });
    expect(summary).toMatchObject({ toolCalls: 1, status: 'completed', usage: { outputTokens: 5 } });
    expect(problems).toEqual([]);
  });

  test("a provider's time in whole seconds times nothing", () => {
    const denied = request({ outcome: 'denied', timestamp: '2026-03-02T09:00:07.250000Z' });
    const { trace } = read([{ ...response, timestamp: '2026-03-02T09:00:01Z' }, denied]);
    expect(trace.calls).toMatchObject([{ status: 'denied', durationMs: null }]);
  });
});

describe('AG-UI', () => {
  const start = (messages: Fields[] = []): Fields => ({ type: 'RUN_STARTED', threadId: 't', input: { messages } });
  const finish = { type: 'RUN_FINISHED' };
  const call = { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'ask', delta: '{"n"' };
  const rest = { type: 'TOOL_CALL_CHUNK', delta: ':1}' };
  const history = [
    { id: 'u', role: 'user', content: 'Go' },
    { id: 'a', role: 'assistant', toolCalls: [{ id: 'c', function: { name: 'ask', arguments: '{"n":1}' } }] },
    { id: 'r', role: 'tool', toolCallId: 'c', content: 'Yes' },
  ];
  const snapshot = { type: 'MESSAGES_SNAPSHOT', messages: history };

  test("the page's result comes in the next request, whose history is not counted again", () => {
    const reading = read([
      start(history.slice(0, 1)),
      call,
      rest,
      snapshot,
      finish,
      start(history),
      finish,
      start(history),
      finish,
    ]);
    expect([callsOf(reading), textsOf(reading, 'call')]).toEqual([[['ask', { n: 1 }]], ['Yes']]);
    expect([textsOf(reading, 'user'), reading.problems]).toEqual([['Go'], []]);
  });

  test('a snapshot is read if the run streams nothing', () => {
    expect(statusesOf(read([start(), snapshot, finish]))).toEqual(['ok']);
  });

  test('a sub-agent is shown under its call', () => {
    const inner = [
      { type: 'SUBAGENT_STARTED', name: 'scout', parentToolCallId: 'c' },
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: 'Inner' },
      { type: 'SUBAGENT_FINISHED' },
    ].map((event) => ({ ...event, subagentRunId: 's' }));
    const { events, problems } = read([start(), call, rest, ...inner, finish]);
    expect([events.find(({ text }) => text === 'Inner')?.depth, problems]).toEqual([1, []]);
  });

  test('a run that fails, or that another overtakes, says so', () => {
    expect(read([start(), call, { type: 'RUN_ERROR', message: 'Busy' }]).summary.status).toBe('failed');
    expect(read([start(), call, start(), finish]).problems).toEqual(['stream-incomplete']);
  });
});
