import { expect, test } from 'vitest';
import { glance } from '../../../src/core/session/recognise';
import { textsOf } from '../../support/openai';
import { jsonLines, read } from '../../support/traces';

const chat = [
  { role: 'user', content: 'Hello' },
  { role: 'user', content: [{ type: 'text', text: 'Anyone?' }] },
  { role: 'assistant', content: 'Here' },
];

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

test.each([
  ['openai-chat', { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{}' } }] }],
  ['anthropic', { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'f', input: {} }] }],
])('a call far into the list makes it %s', (format, call) => {
  const messages = [...Array.from({ length: 200 }, () => ({ role: 'user', content: 'x'.repeat(1000) })), call];
  expect([read({ messages }).summary.format, read(messages).summary.format]).toEqual([format, format]);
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
