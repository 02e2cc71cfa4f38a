import { describe, expect, test } from 'vitest';
import { readBody } from '../../../src/core/model/body';
import { readableOf } from '../../../src/core/model/content';
import { CHAT, span, spent, told, tool } from '../../support/spans';
import { read, type Reading } from '../../support/traces';

const json = JSON.stringify;
const chat = (attributes: object, more: object = {}): Reading =>
  read([{ ...span('a', '', [0, 1], { ...CHAT, ...attributes }), ...more }]);
const says = (parts: object[], more: object = {}): object => ({
  'gen_ai.output.messages': json([{ role: 'assistant', parts, ...more }]),
});
const flat = (fields: object, prefix = 'llm.output_messages.0.message.'): object =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [prefix + key, value]));

describe('usage', () => {
  test.each([
    ['gen_ai.usage.cache_write.input_tokens', 'cacheWriteTokens'],
    ['gen_ai.usage.cache_write_input_tokens', 'cacheWriteTokens'],
    ['gen_ai.usage.details.cache_write_tokens', 'cacheWriteTokens'],
    ['gen_ai.usage.details.cache_creation_input_tokens', 'cacheWriteTokens'],
    ['ai.usage.inputTokenDetails.cacheWriteTokens', 'cacheWriteTokens'],
    ['gen_ai.usage.details.cache_read_tokens', 'cacheReadTokens'],
    ['gen_ai.usage.input_tokens.cached', 'cacheReadTokens'],
    ['ai.usage.cachedInputTokens', 'cacheReadTokens'],
    ['ai.usage.promptTokens', 'inputTokens'],
  ])('%s', (name, field) => {
    expect(chat({ ...spent(1), [name]: 40 }).summary.usage).toMatchObject({ [field]: 40 });
  });

  test('a cost is added up from its parts only where it has no total', () => {
    const parts = { ...spent(1), 'llm.cost.prompt': 0.5, 'llm.cost.completion': 0.125 };
    expect(chat(parts).summary.usage.costUsd).toBe(0.625);
    expect(chat({ ...parts, 'llm.cost.total': 1 }).summary.usage.costUsd).toBe(1);
  });

  test('an outer layer gives what the innermost lacks', () => {
    const outer = span('a', '', [0, 9], { ...CHAT, ...spent(8), 'operation.cost': 0.5 });
    const { summary } = read([outer, span('b', 'a', [1, 8], { ...CHAT, ...spent(7) })]);
    expect(summary.usage).toMatchObject({ outputTokens: 7, costUsd: 0.5 });
  });

  test.each([
    [100, 100],
    [4, 84],
  ])('with 80 cached tokens, an input of %i is a prompt of %i', (input, prompt) => {
    const usage = { 'gen_ai.usage.input_tokens': input, 'gen_ai.usage.cache_read.input_tokens': 80 };
    expect(chat(usage).summary.promptTokens).toBe(prompt);
  });

  test('a workflow that names its model and sums its usage is no request', () => {
    const workflow = { 'gen_ai.operation.name': 'invoke_workflow', 'gen_ai.request.model': 'm', ...spent(9) };
    expect(read([span('a', '', [0, 1], workflow)]).summary).toMatchObject({ rounds: 0, usage: { outputTokens: 9 } });
  });
});

describe('finish reasons', () => {
  const response = { choices: [{ message: { role: 'assistant', content: 'Rye' }, finish_reason: 'length' }] };
  const choice = { name: 'gen_ai.choice', attributes: { message: 'Rye', finish_reason: 'max_tokens' } };

  test.each<[string, object, object?]>([
    ['in a message', says([{ type: 'text', content: 'Rye' }], { finish_reason: 'length' })],
    ['of a second choice', { 'gen_ai.response.finish_reasons': ['stop', 'length'] }],
    ['as JSON text', { 'gen_ai.response.finish_reasons': '["MAX_TOKENS"]' }],
    ["in the provider's response", { ...flat({ content: 'Rye' }), 'output.value': json(response) }],
    ['in an event', {}, { events: [choice] }],
    ["Vercel's", { 'ai.response.finishReason': 'length' }],
    ['of a full context', { 'llm.finish_reason': 'model_context_window_exceeded' }],
  ])('a limit %s', (_, attributes, more) => {
    expect(chat(attributes, more).problems).toEqual(['output-truncated']);
  });

  test('an error fails the request, and a content filter is shown', () => {
    expect(chat(says([], { finish_reason: 'error' })).problems).toEqual(['provider-error']);
    const { events, problems } = chat(says([], { finish_reason: 'content_filter' }));
    expect([events.at(-1)?.label, problems]).toEqual(['Stopped by the content filter', ['response-stopped']]);
  });
});

describe('parts', () => {
  test.each(['s1', null])('a tool that the provider ran is a call, with the id %s', (id) => {
    const reading = chat(
      says([
        { type: 'server_tool_call', id, name: 'search', server_tool_call: { type: 'search', query: 'oats' } },
        { type: 'server_tool_call_response', id, server_tool_call_response: 'two hits' },
      ]),
    );
    expect([told(reading), reading.summary.toolCalls]).toEqual([['call: two hits'], 1]);
    expect(reading.trace.calls[0]).toMatchObject({ status: 'ok', extra: { hosted: true } });
  });

  test('a compaction is a marker, and media are named or shown', () => {
    const { trace, ...rest } = chat(
      says([
        { type: 'compaction', content: 'So far: oats' },
        { type: 'uri', modality: 'video', uri: 'gs://bucket/oats.mp4' },
        { type: 'blob', modality: 'audio', mime_type: 'audio/wav', content: 'UklG' },
        { type: 'blob', modality: 'image', mime_type: 'image/png', content: 'iVBO' },
      ]),
    );
    const shown = ['marker: So far: oats', 'text: (video: gs://bucket/oats.mp4)', 'text: (audio: audio/wav)'];
    expect(told({ trace, ...rest })).toEqual(shown);
    const image = trace.events.findLast((event) => event.kind === 'text');
    expect(image?.kind === 'text' && readableOf(readBody(image.body)).images).toEqual(['data:image/png;base64,iVBO']);
  });

  const call = { id: 'c1', function: { name: 'weigh', arguments: '{}' } };
  const message = { role: 'assistant', reasoning_content: 'Hmm', content: 'Rye', tool_calls: [call] };
  const items = [
    { type: 'reasoning', summary: [{ text: 'Hmm' }] },
    { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Rye' }] },
    { type: 'function_call', call_id: 'c1', name: 'weigh', arguments: '{}' },
  ];
  const bedrock = [
    { reasoningContent: { reasoningText: { text: 'Hmm' } } },
    { text: 'Rye' },
    { toolUse: { toolUseId: 'c1', name: 'weigh', input: {} } },
  ];
  const gemini = [{ thought: true, text: 'Hmm' }, { text: 'Rye' }, { functionCall: { name: 'weigh', args: {} } }];

  test.each<[string, object, object?]>([
    ['a Chat Completions response', { 'output.value': json({ choices: [{ message }] }) }],
    ['a Responses response', { 'output.value': json({ output: items }) }],
    ['a Gemini response', { 'output.value': json({ candidates: [{ content: { role: 'model', parts: gemini } }] }) }],
    ["LangChain's generations", { 'output.value': json({ generations: [[{ message: { kwargs: message } }]] }) }],
    ["Bedrock's blocks", {}, { events: [{ name: 'gen_ai.choice', attributes: { message: json(bedrock) } }] }],
    [
      "OpenInference's single function call",
      flat({
        'contents.0.message_content.type': 'reasoning',
        'contents.0.message_content.text': 'Hmm',
        'contents.1.message_content.text': 'Rye',
        function_call_name: 'weigh',
      }),
    ],
    [
      "OpenLLMetry's thinking role",
      flat(
        { '0.role': 'thinking', '0.content': 'Hmm', '1.content': 'Rye', '1.function_call.name': 'weigh' },
        'gen_ai.completion.',
      ),
    ],
    [
      "Vercel's attributes",
      flat(
        { reasoning: 'Hmm', text: 'Rye', toolCalls: json([{ toolCallId: 'c1', toolName: 'weigh' }]) },
        'ai.response.',
      ),
    ],
  ])('reasoning, text and a call in %s', (_, attributes, more) => {
    const reading = chat(attributes, more);
    expect(told(reading)).toEqual(['reasoning: Hmm', 'text: Rye']);
    expect(reading.trace.calls.map(({ name }) => name)).toEqual(['weigh']);
  });

  test('a part that may be a call, but is not understood, makes the reading partial', () => {
    const reading = chat(says([{ type: 'novel_tool_call', name: 'weigh', arguments: { loaf: 1 } }]));
    expect([told(reading), reading.trace.facts.saw.unread.length]).toEqual([[], 1]);
  });

  test('an answer that is JSON stays an answer', () => {
    const answer = json({ output: [{ loaves: 2 }], choices: ['rye'] });
    expect(told(chat({ 'output.value': answer }))).toEqual([`text: ${answer}`]);
  });

  test('messages that the exporter cut off are no prompt', () => {
    const { events } = chat({ 'gen_ai.input.messages': '[{"role":"user","parts":[{"type":"te' });
    expect(events.map(({ kind }) => kind)).not.toContain('user');
    expect(events.map(({ label }) => label)).toContain('Request, cut off by the exporter');
  });
});

test("Vercel's outer span repeats the usage of its steps", () => {
  const of = (id: string, tokens: number): object => ({ 'ai.operationId': id, 'ai.usage.outputTokens': tokens });
  const { summary } = read([
    span('a', '', [0, 9], of('ai.streamText', 7)),
    span('b', 'a', [1, 3], of('ai.streamText.doStream', 3)),
    span('c', 'a', [3, 4], { 'ai.operationId': 'ai.toolCall', 'ai.toolCall.name': 'weigh' }),
    span('d', 'a', [5, 8], of('ai.streamText.doStream', 4)),
  ]);
  expect(summary).toMatchObject({ rounds: 2, toolCalls: 1, usage: { outputTokens: 7 } });
});

describe('MCP', () => {
  const mcp = (name: string): object => ({ 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': name });
  const callsOf = (...spans: object[]): string[] =>
    read(spans).trace.calls.map(({ name, status }) => `${name} ${status}`);

  test("the framework's, the client's and the server's span are one call", () => {
    const server = span('d', 'c', [3, 6], { ...mcp('weigh'), 'error.type': 'tool_error' });
    const above = [span('a', '', [0, 9], tool('scale_weigh', 'c1')), span('b', 'a', [1, 8], mcp('weigh'))];
    expect(callsOf(...above, span('c', 'b', [2, 7]), server)).toEqual(['scale_weigh error']);
  });

  test('a tool that calls another through MCP is two calls', () => {
    const spans = [span('a', '', [0, 9], tool('reweigh')), span('b', 'a', [1, 8], mcp('weigh'))];
    expect(callsOf(...spans)).toEqual(['reweigh ok', 'weigh ok']);
  });

  test('a result may say that it is an error, and other methods are no calls', () => {
    const result = { 'gen_ai.tool.call.result': json({ isError: true, content: [{ type: 'text', text: 'No' }] }) };
    const list = span('b', '', [2, 3], { 'mcp.method.name': 'tools/list' });
    expect(callsOf(span('a', '', [0, 1], { ...mcp('weigh'), ...result }), list)).toEqual(['weigh error']);
  });
});
