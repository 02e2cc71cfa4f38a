import { expect, test } from 'vitest';
import { glance } from '../../../src/core/session/recognise';
import { textsOf } from '../../support/openai';
import { jsonLines, read } from '../../support/traces';

const chat = [
  { role: 'user', content: 'Hello' },
  { role: 'user', content: [{ type: 'text', text: 'Anyone?' }] },
  { role: 'assistant', content: 'Here' },
];

const longChat: object[] = Array.from({ length: 200 }, () => ({ role: 'user', content: 'x'.repeat(1000) }));

function glanceAt(value: unknown): ReturnType<typeof glance> {
  return glance({ path: 'trace', bytes: Buffer.from(JSON.stringify(value)) });
}

test.each([
  ['a request', { model: 'm', system: 'Be brief', messages: chat }],
  ['an array', chat],
  ['lines', jsonLines(chat)],
])('reads %s', (_, content) => {
  const reading = read(content);
  expect([reading.summary.format, reading.problems]).toEqual(['messages', []]);
  expect([textsOf(reading, 'user'), textsOf(reading, 'text')]).toEqual([['Hello', 'Anyone?'], ['Here']]);
});

test('it does not open itself', () => {
  expect(glanceAt(chat)).toMatchObject({ format: 'messages', opensItself: false });
});

const assistant = (fields: object): object => ({ role: 'assistant', content: '', ...fields });

test.each([
  ['openai-chat', { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{}' } }] }],
  ['openai-chat', assistant({ function_call: { name: 'f', arguments: '{}' } })],
  ['openai-chat', assistant({ reasoning_content: 'Hm' })],
  ['openai-chat', assistant({ content: [{ type: 'thinking', thinking: [] }] })],
  ['openai-chat', { role: 'function', content: 'fine' }],
  ['anthropic', assistant({ content: [{ type: 'tool_use', id: 'a', name: 'f', input: {} }] })],
  ['anthropic', assistant({ content: [{ type: 'redacted_thinking', data: 'x' }] })],
  ['anthropic', assistant({ type: 'message', content: [], stop_reason: 'end_turn' })],
  ['anthropic', { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a' }] }],
])('far into the list, it takes one message to make it %s: %j', (format, message) => {
  for (const after of [[], longChat]) {
    const messages = [...longChat, message, ...after];
    expect([read({ messages }).summary.format, read(messages).summary.format]).toEqual([format, format]);
  }
});

test.each([
  { type: 'function_call_output', call_id: 'a', output: 'fine' },
  { type: 'web_search_call', status: 'completed' },
  { type: 'reasoning', summary: [] },
])('far into a bare list, it takes one item to make it openai-responses: %j', (item) => {
  expect(read([...longChat, item, ...longChat]).summary.format).toBe('openai-responses');
});

test('a telling message is found wherever it stands, and however long it is', () => {
  for (const length of [0, 30_000, 70_000]) {
    const message = assistant({ content: 'x'.repeat(length), reasoning: 'Hm' });
    for (let place = 60; place < 140; place += 7)
      expect(glanceAt(longChat.toSpliced(place, 0, message))?.format).toBe('openai-chat');
  }
});

test("a third library's tool results are held to no provider's rules", () => {
  const result = { role: 'tool', content: [{ type: 'outcome', of: 'a', output: 'fine' }] };
  const reading = read([...chat, result]);
  expect([reading.summary.format, reading.problems]).toEqual(['messages', []]);
  expect(textsOf(reading, 'result')[0]).toContain('fine');
});

test.each([
  ['a locale file', { messages: { hello: 'Hello' } }],
  ['a list of strings', { messages: ['Saved', 'Deleted'] }],
  [
    'accounts',
    [
      { role: 'user', name: 'guest' },
      { role: 'admin', content: 'all' },
    ],
  ],
  ['a quiz', { choices: [{ message: 'Yes' }, { message: 'No' }] }],
  ['a workflow', { schema_version: '1.0', steps: [{ name: 'build', source: 'user' }] }],
  ['an embedding request', { model: 'text-embedding-small', input: 'Hello' }],
  ['a job', { model: 'resnet', input: 'images/', epochs: 3 }],
  ["an application's events", [{ type: 'response.sent', response: { status: 200 } }]],
])('%s is no trace', (_, value) => {
  expect(glanceAt(value)).toBeNull();
});

test.each([
  ['a call in a block', { role: 'assistant', content: [{ invocation: { name: 'f', input: {} } }] }],
  ['a call in a field', { role: 'assistant', content: '', actions: [{ tool: 'f', args: {} }] }],
  ['reasoning in a field', { role: 'assistant', content: 'Yes', thoughts: 'It is so.' }],
  ['a result in a prompt', { role: 'user', content: [{ type: 'function_return', value: 'fine' }] }],
  ['a role of its own', { role: 'ai', content: 'Here' }],
])('%s makes the reading partial', (_, message) => {
  expect([read(chat).trace.reading, read([...chat, message]).trace.reading]).toEqual(['exact', 'partial']);
  expect(read([...chat, message]).summary).toMatchObject({ countsAreLowerBound: true, usageIsLowerBound: true });
});

test('a reasoning part is not taken for the answer', () => {
  const reading = read([...chat, { role: 'assistant', content: [{ type: 'reasoning', text: 'Hm.' }] }]);
  expect([textsOf(reading, 'reasoning'), textsOf(reading, 'text')]).toEqual([['Hm.'], ['Here']]);
});
