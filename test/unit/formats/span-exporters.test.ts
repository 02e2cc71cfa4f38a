import { describe, expect, test } from 'vitest';
import { readArguments } from '../../../src/core/model/body';
import { glance } from '../../../src/core/session/recognise';
import { told } from '../../support/spans';
import { jsonLines, read, readSample } from '../../support/traces';

const json = JSON.stringify;
const at = (second: number): string => new Date(1_790_000_000_000 + second * 1000).toISOString();

test.each([
  ['langsmith.jsonl', 'langsmith'],
  ['langfuse.json', 'langfuse'],
  ['mlflow.json', 'mlflow'],
  ['openai-agents.jsonl', 'openai-agents'],
  ['atif.events.jsonl', 'atif'],
  ['atif.steps.jsonl', 'atif'],
])('%s tells the same run', (name, format) => {
  const reading = readSample(`formats/${name}`);
  expect(told(reading)).toEqual([
    'user: Is the tide low enough to walk to Holm at noon?',
    'call: Low water 11:50',
    'text: Yes. Low water is at 11:50, so the causeway is dry.',
  ]);
  const usage = { inputTokens: 270, outputTokens: 34 };
  expect(reading.summary).toMatchObject({ format, status: 'completed', models: ['synthetic-model'], rounds: 2, usage });
  const calls = reading.trace.calls.map(({ name, input, durationMs }) => [name, readArguments(input), durationMs]);
  expect(calls).toEqual([['tide_table', { place: 'Holm' }, 300]]);
});

test.each([
  [{ run_type: 'nightly', id: 7, start_time: at(0) }],
  [{ type: 'EVENT', traceId: 'a', startTime: at(0) }],
  [{ object: 'trace', id: 'a' }],
  [{ type: 'phone_call', caller: 'a' }],
])('%j is no trace', (record) => {
  expect(glance({ path: 'log.jsonl', bytes: Buffer.from(jsonLines([record, record])) })).toBeNull();
});

describe('LangSmith', () => {
  const run = (id: string, type: string, more: object = {}): object => ({
    ...{ id, trace_id: 'a', name: id, run_type: type, start_time: at(0), end_time: at(1), inputs: {} },
    ...more,
  });
  const spent = {
    outputs: { usage_metadata: { input_tokens: 9, output_tokens: 4, input_token_details: { cache_read: 5 } } },
  };

  test("a tree counts its model runs, not its parents' totals", () => {
    const child = run('b', 'llm', { parent_run_id: 'a', completion_tokens: 4, total_tokens: 13, total_cost: '0.25' });
    const tool = run('c', 'tool', { parent_run_id: 'a', error: 'KeyError' });
    const { summary } = read(run('a', 'chain', { completion_tokens: 4, total_tokens: 13, child_runs: [child, tool] }));
    expect(summary).toMatchObject({ rounds: 1, failedCalls: 1, usage: { outputTokens: 4, costUsd: 0.25 } });
  });

  test('a patch without an id is joined by its dotted order, and may end within the millisecond', () => {
    const dotted_order = '20260921T141320000001Za';
    const post = run('a', 'llm', { dotted_order, start_time: at(0).replace('Z', '001Z'), end_time: undefined });
    const { summary, problems } = read({
      post: [post],
      patch: [{ dotted_order, end_time: Date.parse(at(0)), ...spent }],
    });
    expect([summary.rounds, summary.usage.cacheReadTokens, summary.modelMs, problems]).toEqual([1, 5, 0, []]);
  });

  test('a chain that passes a message on does not count its usage again', () => {
    const records = [run('a', 'llm', spent), run('b', 'chain'), { operation: 'patch', id: 'b', ...spent }];
    expect(read(jsonLines(records)).summary.usage.outputTokens).toBe(4);
  });

  test("LangChain's classes give the roles, and a tool's message its call", () => {
    const lc = (name: string, kwargs: object): object => ({ lc: 1, id: ['messages', name], kwargs });
    const asks = lc('AIMessage', { content: 'On it', tool_calls: [{ id: 'c1', name: 'weigh', args: { loaf: 1 } }] });
    const messages = [[lc('SystemMessage', { content: 'Be brief' }), lc('HumanMessage', { content: 'Weigh it' })]];
    const output = lc('ToolMessage', { content: 'No scale', tool_call_id: 'c1', status: 'error' });
    const reading = read([
      run('a', 'llm', { inputs: { messages }, outputs: { generations: [[{ message: asks }]] } }),
      run('weigh', 'tool', { start_time: at(1), inputs: { input: "{'loaf': 1}" }, outputs: { output } }),
    ]);
    expect(told(reading)).toEqual(['marker: Be brief', 'user: Weigh it', 'text: On it', 'call: No scale']);
    expect(reading.trace.calls.map(({ status, input }) => [status, readArguments(input)])).toEqual([
      ['error', { loaf: 1 }],
    ]);
  });
});

describe('Langfuse', () => {
  const observation = (more: object): object => ({
    ...{ id: 'a', traceId: 't', type: 'GENERATION', level: 'DEFAULT', startTime: at(0), endTime: at(1) },
    ...more,
  });

  test.each<[string, object, number[]]>([
    ['apart', { input: 20, input_cache_read: 80, output: 3, output_reasoning: 4, total: 107 }, [100, 80, 7]],
    ['apart, under other names', { input: 20, 'prompt_details.cache_read': 80, output: 7, total: 107 }, [100, 80, 7]],
    ['repeated', { input: 100, input_cached_tokens: 80, output: 7, output_reasoning: 4, total: 107 }, [100, 80, 7]],
    ['apart, with no total', { input: 20, cache_read_input_tokens: 80, output: 7 }, [100, 80, 7]],
  ])('details of usage that are %s', (_, usageDetails, figures) => {
    const { usage } = read([observation({ usageDetails })]).summary;
    expect([usage.inputTokens, usage.cacheReadTokens, usage.outputTokens]).toEqual(figures);
  });

  test('the older usage counts unless it is all zeros', () => {
    const tokensOf = (output: number): number | null =>
      read({ data: [observation({ usageDetails: {}, usage: { output, total: output } })] }).summary.usage.outputTokens;
    expect([tokensOf(7), tokensOf(0)]).toEqual([7, null]);
  });

  test('a download repeats its observations, and gives its run a score', () => {
    const observations = [observation({ level: 'ERROR', statusMessage: 'Quota' })];
    const trace = { id: 't', name: 'Bake', scores: [{ name: 'crust', value: 0.5 }], observations };
    for (const file of [{ trace, observations }, trace]) {
      const reading = read(file);
      expect([reading.summary.rounds, reading.problems]).toEqual([1, ['provider-error']]);
      expect(reading.trace.runs.get('t')).toMatchObject({ label: 'Bake · 1 span', score: 0.5 });
    }
  });

  test('a plain span that returns a tool message is a call, though encoded twice', () => {
    const output = json(json({ type: 'tool', content: '500 g', tool_call_id: 'c1' }));
    expect(told(read([observation({ type: 'SPAN', name: 'weigh', output })]))).toEqual(['call: 500 g']);
  });
});

describe('MLflow', () => {
  const span = (id: string, parent: string | null, name: string, attributes: object): object => ({
    ...{ name, context: { span_id: id, trace_id: '0xf1' }, parent_id: parent, start_time: 1e9, end_time: 2e9 },
    attributes: Object.fromEntries(Object.entries(attributes).map(([key, value]) => [`mlflow.${key}`, json(value)])),
  });

  test('two spans of one tool are one call, in a whole trace of version 2', () => {
    const outer = span('0xa', null, 'FunctionTool.__call___2', { spanType: 'TOOL', spanOutputs: null });
    const inner = span('0xb', '0xa', 'FunctionTool.call_2', { spanType: 'TOOL', spanOutputs: '500 g' });
    const reading = read({ info: { request_id: 'r' }, data: { spans: [outer, inner] } });
    expect([told(reading), reading.trace.calls.map(({ name }) => name)]).toEqual([['call: 500 g'], ['FunctionTool']]);
  });

  test('listed messages end in the response', () => {
    const messages = [
      { role: 'user', content: 'Hi' },
      { role: 'assistant', content: 'Hello' },
    ];
    const attributes = { spanType: 'LLM', 'chat.messages': messages, 'llm.cost': { total_cost: 0.5 } };
    const reading = read({
      spans: [span('0xa', null, 'chat', { ...attributes, 'chat.tokenUsage': { output_tokens: 1 } })],
    });
    expect([told(reading), reading.summary.usage.costUsd]).toEqual([['user: Hi', 'text: Hello'], 0.5]);
  });
});

describe('the OpenAI Agents SDK', () => {
  const span = (id: string, parent: string | null, data: object, error: object | null = null): object => ({
    ...{ object: 'trace.span', id, trace_id: 't', parent_id: parent, started_at: at(0), ended_at: at(1) },
    ...{ span_data: data, error },
  });
  const level = (type: string): object => ({
    type: 'custom',
    name: type,
    data: { sdk_span_type: type, usage: { output_tokens: 7 } },
  });

  test('a response takes the usage of its turn, and a failed tool does not fail the run', () => {
    const data = [
      span('r', 'u', { type: 'response' }),
      span('f', 'u', { type: 'function', name: 'weigh' }, { message: 'Error running tool' }),
      span('h', 'u', { type: 'handoff', from_agent: 'A', to_agent: 'B' }),
      span('u', 'k', level('turn')),
      span('k', null, level('task')),
    ];
    const { summary, trace, problems } = read({ data });
    expect(summary).toMatchObject({
      status: 'completed',
      rounds: 1,
      toolCalls: 2,
      failedCalls: 1,
      usage: { outputTokens: 7 },
    });
    expect([trace.rounds[0]?.usage?.outputTokens, problems]).toEqual([7, []]);
  });

  test('a history has reasoning, hosted calls and failures', () => {
    const reading = read([
      { role: 'user', content: 'Go' },
      { type: 'reasoning', id: 'rs_1', content: [{ type: 'input_text', text: 'Hmm' }] },
      { type: 'hosted_tool_call', name: 'web_search_call', status: 'completed', output: 'two hits' },
      { type: 'function_call', callId: 'c1', name: 'weigh', arguments: '{}' },
      { type: 'function_call_result', callId: 'c1', output: 'An error occurred while running the tool. Sorry.' },
    ]);
    expect(reading.trace.calls.map(({ name, status }) => `${name} ${status}`)).toEqual([
      'web_search_call ok',
      'weigh error',
    ]);
    expect([reading.summary.format, reading.summary.reasoningChars, reading.problems]).toEqual([
      'openai-agents',
      3,
      [],
    ]);
  });
});
