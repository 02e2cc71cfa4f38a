import { expect, test } from 'vitest';
import { eventNamedBy } from '../../../src/core/views/provider-error';
import { assistant, entries, history, result, session, text, use, user } from '../../support/runs';
import { read } from '../../support/traces';

const request = history(
  assistant(text('Looking.'), use('toolu_1'), use('toolu_2')),
  user(result('toolu_1'), result('toolu_9')),
  assistant(text('Done.')),
);
const log = session(entries.prompt, entries.asks('toolu_1'), entries.answer('toolu_1'), entries.says);
const items = {
  model: 'synthetic',
  input: [
    { role: 'user', content: 'Go.' },
    { type: 'reasoning', id: 'rs_68ab', summary: [] },
  ],
};

test.each<[string, string | object, object]>([
  [
    'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: toolu_2.',
    request,
    { callId: 'toolu_2' },
  ],
  ['{"message":"unexpected \\"toolu_9\\" in `tool_result` blocks"}', request, { kind: 'result' }],
  ['messages.1.content.1.tool_use.input: Input should be a valid dictionary', request, { callId: 'toolu_1' }],
  ["Invalid 'messages[3].content': empty", request, { kind: 'text' }],
  [
    "Item 'rs_68ab' of type 'reasoning' was provided without its required following item.",
    items,
    { kind: 'reasoning' },
  ],
  ["Invalid 'input[0].content'", items, { kind: 'user' }],
  ['messages.3: text content blocks must be non-empty', log, { kind: 'round', number: 2, isExact: false }],
])('%s', (message, trace, expected) => {
  const { inspection } = read(trace);
  const named = eventNamedBy(inspection, message)!;
  const event = inspection.event(named.id);
  expect({ ...event, kind: event.kind, isExact: named.isExact }).toMatchObject({ isExact: true, ...expected });
});

test.each([
  ['Overloaded', request],
  ['messages.40: too far', request],
  ['messages.40: too far', log],
  ['messages.1: ids were found without results: toolu_77', log],
])('%s names nothing', (message, trace) => {
  expect(eventNamedBy(read(trace).inspection, message)).toBeNull();
});
