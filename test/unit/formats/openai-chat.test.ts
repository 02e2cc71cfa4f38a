import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { awkwardText, callsOf, cut, cutPoints, FRAMINGS, sse, statusesOf, textsOf } from '../../support/openai';
import { jsonLines, read, readSample, underlined } from '../../support/traces';

const DONE = '[DONE]';

function chunk(delta: object, finish: string | null = null, more: object = {}, index = 0): object {
  return { id: 'c1', model: 'm', choices: [{ index, delta, finish_reason: finish }], ...more };
}

function fragment(index: number | undefined, args: unknown, id?: string, name?: string): object {
  return chunk({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
}

const role = chunk({ role: 'assistant' });
const hello = chunk({ content: 'Hello' });
const stop = chunk({}, 'stop');
const usage = (output: number): object => ({ usage: { prompt_tokens: 5, completion_tokens: output } });

describe('streams', () => {
  test('the sample merges interleaved calls, and has no clock', () => {
    const reading = readSample('formats/openai-chat.stream.sse');
    expect(callsOf(reading)).toEqual([
      ['read_file', { path: 'src/invoice.js' }],
      ['bash', { command: 'npm test -- invoice' }],
    ]);
    expect(statusesOf(reading)).toEqual(['unknown', 'unknown']);
    expect(reading.summary).toMatchObject({
      rounds: 2,
      durationMs: null,
      usage: { outputTokens: 103, cacheReadTokens: 128 },
    });
  });

  test.each(FRAMINGS)('any cutting gives the same result in %s', (_, frame) => {
    const property = fc.property(
      awkwardText,
      cutPoints,
      fc.constantFrom('reasoning', 'reasoning_content'),
      (text, points, field) => {
        const pieces = cut(JSON.stringify({ text }).replace('é', '\\u00e9'), points);
        const reading = read(
          frame([
            role,
            ...cut(text, points).map((piece) => chunk({ [field]: piece })),
            ...cut(`${text}.`, points).map((content) => chunk({ content })),
            fragment(0, '', 'a', 'first'),
            fragment(1, '', 'b', 'second'),
            ...pieces.flatMap((piece) => [fragment(1, piece), fragment(0, piece)]),
            stop,
          ]),
        );
        expect([textsOf(reading, 'reasoning'), textsOf(reading, 'text')]).toEqual([[text], [`${text}.`]]);
        expect(callsOf(reading)).toEqual([
          ['first', { text }],
          ['second', { text }],
        ]);
        expect(reading.summary.reasoningChars).toBe([...text].length);
        expect(reading.problems).toEqual([]);
      },
    );
    fc.assert(property, { seed: 31, numRuns: 60 });
  });

  test('<think> tags are found however they are cut, and are not counted as reasoning', () => {
    const property = fc.property(awkwardText, cutPoints, (text, points) => {
      const pieces = cut(`\n<think>${text}</think>Done`, points);
      const reading = read(sse([...pieces.map((content) => chunk({ content })), stop]));
      expect([textsOf(reading, 'reasoning'), textsOf(reading, 'text')]).toEqual([[text], ['Done']]);
      expect([reading.summary.reasoningChars, reading.problems]).toEqual([0, []]);
    });
    fc.assert(property, { seed: 32, numRuns: 100 });
  });

  test('interleaved choices stay apart', () => {
    const of = (index: number, content: string, finish: string | null = null): object =>
      chunk({ content }, finish, {}, index);
    const reading = read(sse([of(0, 'a'), of(1, 'x'), of(0, 'b', 'stop'), of(1, 'y', 'stop')]));
    expect([textsOf(reading, 'text'), reading.summary.rounds, reading.problems]).toEqual([['ab', 'xy'], 1, []]);
  });

  const two = [
    ['f', { a: 1 }],
    ['g', { b: 2 }],
  ];
  test.each([
    ['a new id at the same index', [fragment(0, '{"a":1}', 'x', 'f'), fragment(0, '{"b":2}', 'y', 'g')]],
    [
      'no index',
      [
        fragment(undefined, '{"a"', 'x', 'f'),
        fragment(undefined, '{"b"', 'y', 'g'),
        fragment(undefined, ':1}', 'x'),
        fragment(undefined, ':2}'),
      ],
    ],
    ['neither id nor index', [fragment(undefined, '{"a":1}', '', 'f'), fragment(undefined, '{"b":2}', '', 'g')]],
    [
      'empty ids and names',
      [fragment(0, '{"a"', 'x', 'f'), fragment(0, ':1}', '', ''), fragment(1, '{"b":2}', 'y', 'g')],
    ],
    [
      'id and name on every fragment',
      [fragment(0, '{"a"', 'x', 'f'), fragment(0, ':1}', 'x', 'f'), fragment(1, '{"b":2}', 'y', 'g')],
    ],
    ['arguments as objects', [fragment(0, { a: 1 }, 'x', 'f'), fragment(1, { b: 2 }, 'y', 'g')]],
  ])('calls with %s', (_, chunks) => {
    const reading = read(sse([...chunks, stop]));
    expect([callsOf(reading), reading.problems]).toEqual([two, []]);
  });

  test('the legacy function_call is one call', () => {
    const pieces = [{ name: 'f', arguments: '{"a"' }, { arguments: ':1}' }].map((call) =>
      chunk({ function_call: call }),
    );
    expect(callsOf(read(sse([...pieces, chunk({}, 'function_call')])))).toEqual([['f', { a: 1 }]]);
  });

  const detail = (value: object): object => ({ reasoning_details: [value] });
  test.each([
    ['the same text twice', [{ reasoning: 'ab', ...detail({ type: 'reasoning.text', text: 'ab' }) }], ['ab']],
    ['both strings', [{ reasoning: 'ab', reasoning_content: 'ab' }], ['ab']],
    [
      'a late signature',
      [
        detail({ type: 'reasoning.text', text: 'ab' }),
        { content: 'x' },
        detail({ type: 'reasoning.text', signature: 's' }),
      ],
      ['ab'],
    ],
    [
      'summaries around encrypted data',
      [
        detail({ type: 'reasoning.summary', summary: 'a' }),
        detail({ type: 'reasoning.encrypted', data: 'zz' }),
        detail({ type: 'reasoning.summary', summary: 'b' }),
      ],
      ['a', '', 'b'],
    ],
    [
      'text beside encrypted data',
      [{ reasoning: 'ab', ...detail({ type: 'reasoning.encrypted', data: 'zz' }) }],
      ['ab', ''],
    ],
    [
      'a thinking array',
      [{ content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'ab' }] }] }, { content: 'x' }],
      ['ab'],
    ],
  ])('reasoning counts once: %s', (_, deltas, texts) => {
    const reading = read(sse([...deltas.map((delta) => chunk(delta)), stop]));
    expect([textsOf(reading, 'reasoning'), reading.summary.reasoningChars]).toEqual([texts, 2]);
  });

  test('usage is the last one reported, wherever it is', () => {
    const repeated = read(sse([chunk({ content: 'a' }, null, usage(1)), chunk({}, 'stop', usage(7))]));
    const groq = read(sse([hello, chunk({}, 'stop', { x_groq: usage(7) })]));
    expect([repeated, groq].map(({ summary }) => summary.usage.outputTokens)).toEqual([7, 7]);
  });

  const withId = (id: string, delta: object, finish: string | null = null): object => chunk(delta, finish, { id });
  test.each([
    [
      'an id on every chunk',
      [withId('1', { role: 'assistant' }), withId('2', { content: 'a' }), withId('3', {}, 'stop'), withId('4', {})],
      1,
    ],
    [
      'a role on every chunk',
      [
        chunk({ role: 'assistant', content: 'a' }),
        chunk({ role: 'assistant' }, 'stop'),
        chunk({ role: 'assistant', content: '' }),
      ],
      1,
    ],
    ['a finish reason twice', [hello, stop, stop], 1],
    [
      'a finish reason on every chunk',
      [
        chunk({ tool_calls: [{ index: 0, id: 'x', function: { name: 'f', arguments: '{' } }] }, 'stop'),
        chunk({ tool_calls: [{ index: 0, function: { arguments: '}' } }] }, 'stop'),
        DONE,
      ],
      1,
    ],
    ['no choices first', [{ id: '', choices: [] }, hello, stop], 1],
    ['[DONE] without a finish reason', [hello, chunk({}, ''), DONE], 1],
    ['calls without arguments', [fragment(0, undefined, 'x', 'f'), fragment(1, '', 'y', 'g'), stop], 1],
    [
      'a free-text tool',
      [chunk({ tool_calls: [{ index: 0, id: 'x', custom: { name: 'f', input: '{ not JSON' } }] }), stop],
      1,
    ],
    [
      'reasoning counted outside output',
      [hello, chunk({}, 'stop', { usage: { prompt_tokens: 1, completion_tokens: 2, total_tokens: 9 } })],
      1,
    ],
    ['two responses parted by [DONE]', [hello, stop, DONE, hello, stop, DONE], 2],
    [
      'two responses parted by their ids',
      [role, hello, stop, withId('c2', { content: 'b' }), withId('c2', {}, 'stop')],
      2,
    ],
  ])('stays quiet on %s', (_, chunks, rounds) => {
    const { problems, summary } = read(sse(chunks));
    expect([problems, summary.rounds, summary.status]).toEqual([[], rounds, 'completed']);
  });

  const broken = fragment(0, '{"a":', 'x', 'f');
  test.each([
    ['stream-incomplete', [role, broken]],
    ['stream-incomplete', [hello, stop, chunk({ content: 'b' }, null, {}, 1)]],
    ['invalid-arguments', [broken, stop]],
    ['invalid-arguments', [broken, DONE]],
    ['output-truncated', [broken, chunk({}, 'length'), DONE]],
    ['provider-error', [broken, { error: { message: 'Overloaded' } }]],
    ['provider-error', [hello, chunk({}, 'length'), chunk({}, null, { error: { message: 'Token limit' } }), DONE]],
    ['stream-order', [role, broken, withId('c2', { role: 'assistant' }), withId('c2', {}, 'stop')]],
    ['stream-order', [role, stop, hello]],
    ['stream-order', [role, fragment(0, '1}'), stop]],
    ['duplicate-call-id', [fragment(0, '{}', 'x', 'f'), fragment(1, '{}', 'x', 'g'), stop]],
    [
      'usage-mismatch',
      [hello, chunk({}, 'stop', { usage: { prompt_tokens: 5, completion_tokens: 2, total_tokens: 3 } })],
    ],
    ['invalid-field', [hello, { choices: 'none' }, stop]],
  ])('%s is the only finding (%#)', (rule, chunks) => {
    expect(read(sse(chunks)).problems).toEqual([rule]);
  });

  test('a broken frame costs one finding, and an unknown one none', () => {
    const reading = read(
      `${sse([hello, broken])}data: {"id":"c1","choi\n\n${sse([{ type: 'keepalive' }, hello, stop])}`,
    );
    expect([reading.problems, textsOf(reading, 'text')]).toEqual([['invalid-json'], ['HelloHello']]);
    expect(reading.events.map(({ label }) => label)).toContain('keepalive');
  });
});

const user = { role: 'user', content: 'Go' };
const answer = { role: 'assistant', content: 'Done' };
const asks = (...ids: (string | undefined)[]): object => ({
  role: 'assistant',
  content: null,
  tool_calls: ids.map((id, index) => ({ id, type: 'function', function: { name: 'f', arguments: `{"n":${index}}` } })),
});
const result = (id?: string): object => ({ role: 'tool', tool_call_id: id, content: `for ${id}` });

describe('whole responses and requests', () => {
  const response = {
    model: 'm',
    choices: [{ message: { ...asks('a'), reasoning: 'Hm' }, finish_reason: 'tool_calls' }],
    ...usage(3),
  };

  test('a response holds calls with no outcome', () => {
    const reading = read(response);
    expect(reading.summary).toMatchObject({
      format: 'openai-chat',
      status: 'completed',
      reasoningChars: 2,
      usage: { outputTokens: 3 },
    });
    expect([statusesOf(reading), reading.problems]).toEqual([['unknown'], []]);
  });

  test('a log of requests and responses shows each message once', () => {
    const log = [
      { messages: [user] },
      response,
      { messages: [user, asks('a'), result('a')] },
      { messages: [{ ...user, content: 'Other' }] },
    ];
    const reading = read(jsonLines(log));
    expect([textsOf(reading, 'user'), statusesOf(reading), reading.problems]).toEqual([['Go', 'Other'], ['ok'], []]);
  });

  test.each([
    ['results in any order', [user, asks('a', 'b'), result('b'), result('a'), answer], ['ok', 'ok']],
    ['an id reused in a later turn', [user, asks('a'), result('a'), asks('a'), result('a')], ['ok', 'ok']],
    ['an open call in the last turn', [user, asks('a')], ['pending']],
    ['no ids at all', [user, asks(undefined, undefined), result(), result(), answer], ['ok', 'ok']],
    [
      'the legacy form',
      [
        user,
        { role: 'assistant', function_call: { name: 'f', arguments: '{}' } },
        { role: 'function', name: 'f', content: '1' },
        answer,
      ],
      ['ok'],
    ],
  ])('stays quiet on %s', (_, messages, statuses) => {
    for (const reading of [read({ messages }), read(messages), read(jsonLines(messages))]) {
      expect([reading.summary.format, reading.problems, statusesOf(reading)]).toEqual(['openai-chat', [], statuses]);
    }
  });

  test.each([
    ['unanswered-call', '"b"', [user, asks('a', 'b'), result('a'), answer]],
    ['unanswered-call', '"a"', [user, asks('a'), user, result('a')]],
    ['orphan-result', '"z"', [user, answer, result('z')]],
    ['duplicate-result', '"a"', [user, asks('a'), result('a'), result('a')]],
    ['duplicate-call-id', '"a"', [user, asks('a', 'a'), result('a'), result('a'), answer]],
    [
      'invalid-arguments',
      '"{"',
      [user, { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{' } }] }],
    ],
  ])('%s sits on %s', (rule, token, messages) => {
    const text = JSON.stringify({ messages }, null, 2);
    const { problems, findings } = read(text);
    expect([problems, underlined(text, findings[0]!)]).toEqual([[rule], token]);
  });

  test('a result that lost its id is one finding', () => {
    expect(read([user, asks('a'), result(), answer]).problems).toEqual(['invalid-field']);
  });
});

describe('compatible servers', () => {
  const streamOf = (...pieces: string[]): string => sse([...pieces.map((content) => chunk({ content })), stop]);

  test('reasoning that has only its closing tag is set apart, however it is cut', () => {
    const property = fc.property(awkwardText, cutPoints, (text, points) => {
      const reading = read(streamOf(...cut(`${text}.</think>Done`, points)));
      expect([textsOf(reading, 'reasoning'), textsOf(reading, 'text')]).toEqual([[`${text}.`], ['Done']]);
      expect([reading.summary.reasoningChars, reading.problems]).toEqual([0, []]);
    });
    fc.assert(property, { seed: 33, numRuns: 60 });
  });

  test('a lone closing tag is found in a history too', () => {
    const reading = read(
      JSON.stringify([
        { role: 'user', content: 'Hi' },
        { role: 'assistant', content: 'Hm.\n</think>Hello' },
      ]),
    );
    expect([textsOf(reading, 'reasoning'), textsOf(reading, 'text')]).toEqual([['Hm.\n'], ['Hello']]);
  });

  test.each(['Strip `</think>` first.\n</think>', 'It ends at </think> always.', 'Write:\n<think>\na\n</think>\nb'])(
    'an answer that mentions the tag stays whole: %j',
    (text) => {
      for (const pieces of [[text], Array.from(text)])
        expect(textsOf(read(streamOf(...pieces)), 'text')).toEqual([text]);
    },
  );

  test('a closing tag is text where the reasoning has a field of its own', () => {
    const reading = read(sse([chunk({ reasoning_text: 'Hm.' }), chunk({ content: 'a\n</think>b' }), stop]));
    expect([textsOf(reading, 'reasoning'), textsOf(reading, 'text')]).toEqual([['Hm.'], ['a\n</think>b']]);
  });

  test.each([
    ['MAX_TOKENS', 'completed', 'Stopped at the token limit', ['output-truncated']],
    ['model_context_window_exceeded', 'completed', 'Stopped at the end of the context window', ['output-truncated']],
    ['sensitive', 'completed', 'Stopped by the content filter', ['response-stopped']],
    ['content_filter: PROHIBITED_CONTENT', 'completed', 'Stopped by the content filter', ['response-stopped']],
    ['network_error', 'failed', 'Provider error', ['provider-error']],
    ['insufficient_system_resource', 'failed', 'Provider error', ['provider-error']],
    ['abort', 'interrupted', 'Aborted by the server', []],
  ])('the finish reason %s leaves the run %s, and excuses cut arguments', (reason, status, label, problems) => {
    const reading = read(sse([fragment(0, '{"a":', 'x', 'f'), chunk({}, reason), DONE]));
    expect([reading.summary.status, reading.events.at(-1)?.label, reading.problems]).toEqual([status, label, problems]);
  });

  test.each([
    [{ cached_tokens: 3 }, { cacheReadTokens: 3 }],
    [{ num_cached_tokens: 3 }, { cacheReadTokens: 3 }],
    [
      { cache_read_input_tokens: 3, cache_creation_input_tokens: 1 },
      { cacheReadTokens: 3, cacheWriteTokens: 1 },
    ],
    [{ prompt_tokens_details: { cache_creation_input_tokens: 2 } }, { cacheWriteTokens: 2 }],
    [{ cost: { total_cost: 0.25 } }, { costUsd: 0.25 }],
  ])('usage %j is read', (fields, expected) => {
    const last = chunk({}, 'stop', { usage: { prompt_tokens: 5, completion_tokens: 1, ...fields } });
    expect(read(sse([hello, last])).summary.usage).toMatchObject(expected);
  });

  test('usage inside the last choice counts', () => {
    const last = { id: 'c1', choices: [{ index: 0, delta: {}, finish_reason: 'stop', ...usage(7) }] };
    expect(read(sse([hello, last])).summary.usage.outputTokens).toBe(7);
  });

  test('a spoken answer reads as its transcript', () => {
    const spoken = ['Hel', 'lo'].map((transcript) => chunk({ content: null, audio: { transcript } }));
    expect(textsOf(read(sse([...spoken, stop])), 'text')).toEqual(['Hello']);
  });
});

test('a legacy call is read beside a `tool_calls` that is no list', () => {
  const answer = { role: 'assistant', content: null, tool_calls: '', function_call: { name: 'ls', arguments: '{}' } };
  const { trace } = read({ messages: [{ role: 'user', content: 'List them.' }, answer] });
  expect(trace.calls.map(({ name }) => name)).toEqual(['ls']);
});
