import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { awkwardText, callsOf, cut, cutPoints, FRAMINGS, sse, statusesOf, textsOf } from '../../support/openai';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

const event = (name: string, fields: object): object => ({ type: `response.${name}`, ...fields });
const numbered = (events: object[], from = 0): object[] =>
  events.map((value, index) => ({ ...value, sequence_number: from + index }));
const created = event('created', { response: { id: 'r1', object: 'response', model: 'm', output: [] } });
const end = (name: string, response: object = {}): object =>
  event(name, { response: { id: 'r1', output: [], ...response } });
const completed = end('completed');
const added = (index: number, item: object): object => event('output_item.added', { output_index: index, item });
const done = (index: number, item: object): object => event('output_item.done', { output_index: index, item });
const delta = (name: string, index: number, text: string, more: object = {}): object =>
  event(`${name}.delta`, { output_index: index, delta: text, ...more });

const message = (text?: string): object => ({
  type: 'message',
  id: 'msg_1',
  role: 'assistant',
  content: text ? [{ type: 'output_text', text }] : [],
});
const thought = (...texts: string[]): object => ({
  type: 'reasoning',
  id: 'rs_1',
  summary: texts.map((text) => ({ type: 'summary_text', text })),
});
const call = (id: string, args = '{}'): object => ({
  type: 'function_call',
  id: `fc_${id}`,
  call_id: id,
  name: 'f',
  arguments: args,
});
const output = (id: string): object => ({ type: 'function_call_output', call_id: id, output: 'fine' });
const says = [
  added(0, message()),
  delta('output_text', 0, 'Hel'),
  delta('output_text', 0, 'lo'),
  done(0, message('Hello')),
];

describe('streams', () => {
  test('the sample holds two responses, and no clock', () => {
    const reading = readSample('formats/openai-responses.stream.sse');
    expect(reading.summary).toMatchObject({ rounds: 2, toolCalls: 2, durationMs: null, usage: { outputTokens: 103 } });
    expect(textsOf(reading, 'text')).toEqual([
      '`total()` rounds **each line** down before adding. Sum first and round once.',
    ]);
  });

  test.each(FRAMINGS)('any cutting gives the same result in %s', (_, frame) => {
    const property = fc.property(awkwardText, cutPoints, fc.boolean(), (text, points, isRestated) => {
      const args = JSON.stringify({ text }).replace('é', '\\u00e9');
      const items = [thought(text), message(text), call('a', args), call('b', args)];
      const events = [
        created,
        ...[thought(), message(), call('a', ''), call('b', '')].map((item, index) => added(index, item)),
        ...cut(text, points).flatMap((piece) => [
          delta('reasoning_summary_text', 0, piece),
          delta('output_text', 1, piece),
        ]),
        ...cut(args, points).flatMap((piece) => [3, 2].map((index) => delta('function_call_arguments', index, piece))),
        ...(isRestated ? items.map((item, index) => done(index, item)) : []),
        end('completed', { output: isRestated ? items : [] }),
      ];
      const reading = read(frame(numbered(events)));
      expect([textsOf(reading, 'reasoning'), textsOf(reading, 'text')]).toEqual([[text], [text]]);
      expect(callsOf(reading)).toEqual([
        ['f', { text }],
        ['f', { text }],
      ]);
      expect(reading.summary.reasoningChars).toBe([...text].length);
      expect(reading.problems).toEqual([]);
    });
    fc.assert(property, { seed: 33, numRuns: 60 });
  });

  test.each([
    ['no sequence numbers and a trailing [DONE]', [created, ...says, completed, '[DONE]']],
    ['0 as every sequence number', [created, ...says, completed].map((value) => ({ ...value, sequence_number: 0 }))],
    [
      'an id that changes with every event',
      [created, ...says, completed].map((value, index) => ({ ...value, item_id: `i${index}` })),
    ],
    ['a done without deltas', [created, added(0, message()), done(0, message('Hello')), completed]],
    ['items only in the closing event', [created, end('completed', { output: [message('Hello')] })]],
    ['a resumed stream', numbered([...says.slice(2), completed], 7)],
    ['an item that is never done', [created, added(1, { type: 'mcp_list_tools' }), ...says, completed]],
    [
      'a part that is numbered in two ways',
      [
        created,
        added(0, message()),
        delta('output_text', 0, 'Hello', { content_index: 3 }),
        done(0, message('Hello')),
        completed,
      ],
    ],
    [
      'unknown events',
      numbered([created, { type: 'keepalive' }, event('hologram.delta', { output_index: 0 }), ...says, completed]),
    ],
  ])('stays quiet on %s', (_, events) => {
    const reading = read(sse(events));
    expect([reading.problems, textsOf(reading, 'text'), reading.summary.rounds]).toEqual([[], ['Hello'], 1]);
  });

  const broken = [created, added(0, call('a', '')), delta('function_call_arguments', 0, '{"a":')];
  const whole = numbered([created, ...says, completed]);
  test.each([
    ['stream-incomplete', broken],
    ['invalid-arguments', [...broken, done(0, call('a', '{"a":')), completed]],
    [
      'output-truncated',
      [
        ...broken,
        done(0, call('a', '{"a":')),
        end('incomplete', { incomplete_details: { reason: 'max_output_tokens' } }),
      ],
    ],
    [
      'provider-error',
      [...broken, { type: 'error', error: { message: 'Quota' } }, end('failed', { error: { message: 'Quota' } })],
    ],
    ['provider-error', [created, { type: 'error', code: 'busy', message: 'Try later' }]],
    ['provider-error', [created, end('failed')]],
    ['fragments-mismatch', [created, ...says.toSpliced(1, 1), completed]],
    ['stream-order', whole.toSpliced(2, 1)],
    ['stream-order', whole.toSpliced(1, 1)],
    ['stream-order', whole.toSpliced(2, 0, whole[2]!)],
    ['stream-order', [created, ...says.slice(1), completed]],
    ['stream-order', [created, ...says, delta('output_text', 0, '!'), completed]],
    ['stream-order', [created, added(0, call('a')), delta('output_text', 0, 'x'), completed]],
    ['stream-order', [...broken, created, ...says, completed]],
    ['duplicate-call-id', [created, added(0, call('a')), added(1, call('a')), completed]],
  ])('%s is the only finding (%#)', (rule, events) => {
    expect(read(sse(events)).problems).toEqual([rule]);
  });

  test.each([0, 1, 2, 3, 4, 5])('a broken frame %i costs one finding and no text', (position) => {
    const frames = whole.map((value, index) =>
      index === position ? `${sse([value]).slice(0, 30)}\n\n` : sse([value]),
    );
    const reading = read(`${frames.join('')}data: [DONE]\n\n`);
    expect([reading.problems, textsOf(reading, 'text')]).toEqual([['invalid-json'], ['Hello']]);
  });

  test('a patch is whole once its item is done', () => {
    const patch = (diff: string): object => ({
      type: 'apply_patch_call',
      call_id: 'p',
      operation: { type: 'create_file', path: 'a.txt', diff },
    });
    const reading = read(
      sse([
        created,
        added(0, patch('')),
        delta('apply_patch_call_operation_diff', 0, '+a'),
        done(0, patch('+a')),
        completed,
      ]),
    );
    expect(callsOf(reading)).toEqual([['apply_patch', '*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch']]);
  });
});

describe('whole responses and requests', () => {
  const user = { role: 'user', content: 'Go' };

  test('a response tells hosted calls from those that the client must run', () => {
    const search = {
      type: 'web_search_call',
      id: 'ws_1',
      status: 'completed',
      action: { query: 'q', sources: [{ url: 'https://example.com' }] },
    };
    const mcp = { type: 'mcp_call', id: 'mcp_1', name: 'ask', arguments: '{}', error: 'Down' };
    const items = [thought('One', 'Two'), { type: 'reasoning', encrypted_content: 'zz' }, search, mcp, call('a')];
    const reading = read({ object: 'response', status: 'completed', output: items });
    expect([statusesOf(reading), textsOf(reading, 'call')]).toEqual([
      ['ok', 'error', 'unknown'],
      ['https://example.com', 'Down', ''],
    ]);
    expect([textsOf(reading, 'reasoning'), reading.summary.reasoningChars, reading.problems]).toEqual([
      ['One', 'Two', ''],
      6,
      [],
    ]);
  });

  test('searches whose queries the provider hides are no loop', () => {
    const search = { type: 'web_search_call', status: 'completed', action: { query: '', sources: [] } };
    expect(read({ object: 'response', output: [search, search, search, search] }).problems).toEqual([]);
  });

  test('a failed shell command fails its call', () => {
    const shell = { type: 'shell_call', call_id: 's', action: { commands: ['cd x', 'make'] } };
    const result = {
      type: 'shell_call_output',
      call_id: 's',
      output: [{ stdout: '', stderr: 'No rule', outcome: { type: 'exit', exit_code: 2 } }],
    };
    expect(read([user, shell, result]).events.at(-1)).toMatchObject({
      input: { command: 'cd x\nmake' },
      text: 'No rule',
      status: 'error',
    });
  });

  test.each([
    ['repeat the history', { input: [user, call('a'), output('a')] }],
    ['name the response before', { previous_response_id: 'r1', input: [output('a')] }],
  ])('a log whose requests %s shows each call once', (_, next) => {
    const reading = read(jsonLines([{ model: 'm', input: [user] }, { object: 'response', output: [call('a')] }, next]));
    expect([textsOf(reading, 'user'), statusesOf(reading), reading.problems]).toEqual([['Go'], ['ok'], []]);
  });

  test.each([
    ['a string as input', { input: 'Go' }],
    ['an output after previous_response_id', { previous_response_id: 'r0', input: [output('a')] }],
    ['an output after a reference', { input: [user, { type: 'item_reference', id: 'fc_a' }, output('a')] }],
    [
      'a message between parallel calls',
      { input: [user, call('a'), message('And'), call('b'), output('b'), output('a')] },
    ],
    ['a hosted call without output', { input: [user, { type: 'web_search_call', id: 'ws_1' }, message('Hi'), user] }],
    ['an open call in the last turn', { input: [user, thought('Hm'), call('a')] }],
    [
      'items without ids',
      { input: [user, { type: 'reasoning', summary: [] }, { role: 'assistant', content: 'Hi' }, user] },
    ],
    [
      'placeholder ids',
      { input: [user, { ...message('a'), id: '__none__' }, user, { ...message('b'), id: '__none__' }] },
    ],
  ])('stays quiet on %s', (_, request) => {
    const { summary, problems } = read({ model: 'm', ...request });
    expect([summary.format, problems]).toEqual(['openai-responses', []]);
  });

  test.each([
    ['orphan-result', [user, output('a')]],
    ['unanswered-call', [user, call('a'), user]],
    ['unanswered-call', [user, call('a'), call('b'), output('a'), message('Hi')]],
    ['duplicate-result', [user, call('a'), output('a'), output('a')]],
    ['duplicate-call-id', [user, call('a'), call('a'), output('a')]],
    ['duplicate-event-id', [user, message('a'), user, message('b')]],
    ['invalid-arguments', [user, call('a', '{'), output('a')]],
    ['orphan-reasoning', [user, thought('Hm'), user]],
    ['orphan-reasoning', [user, thought('Hm'), { role: 'assistant', content: 'Hi' }]],
    ['orphan-reasoning', [user, thought('Hm')]],
  ])('%s is the only finding (%#)', (rule, input) => {
    expect(read({ model: 'm', input }).problems).toEqual([rule]);
  });
});

describe('kinds of item', () => {
  const user = { role: 'user', content: 'Go.' };
  const request = (...input: object[]): Reading => read(JSON.stringify({ model: 'm', input: [user, ...input] }));
  const bothWays = (...items: object[]): Reading[] => [
    read(JSON.stringify({ object: 'response', status: 'completed', output: items })),
    read(sse([created, ...items.flatMap((item, index) => [added(index, item), done(index, item)]), completed])),
  ];

  test('the conversation may go on while an async call runs', () => {
    const rest = [message('Started.'), user];
    expect(request(call('a'), ...rest).problems).toEqual(['unanswered-call']);
    expect(request({ ...call('a'), async: true }, ...rest).problems).toEqual([]);
    expect(statusesOf(request({ ...call('a'), async: true }, ...rest, output('a')))).toEqual(['ok']);
  });

  test('an output needs no call id, unless a call waits for it', () => {
    const nameless = { type: 'function_call_output', output: 'Build is red.' };
    const reading = request(call('a'), output('a'), { ...nameless, name: 'watch' });
    expect([reading.events.at(-1), reading.problems]).toMatchObject([
      { label: 'Output of watch', text: 'Build is red.' },
      [],
    ]);
    expect(request(call('a'), nameless).problems).toEqual(['invalid-field']);
  });

  test('a program shows with its result, and only the tools that it ran count', () => {
    const program = { type: 'program', id: 'p_1', call_id: 'p', code: 'await tools.f()' };
    for (const reading of bothWays(program, call('a'), { type: 'program_output', call_id: 'p', result: '12' })) {
      const shown = reading.events.find(({ label }) => label === 'program');
      expect(shown).toMatchObject({ input: 'await tools.f()', text: '12', status: 'ok' });
      expect([reading.summary.toolCalls, reading.problems]).toEqual([1, []]);
    }
  });

  test.each([
    ['shell_call', { output: [{ stdout: '', outcome: { type: 'timeout' } }] }, 'error', 'timed out'],
    [
      'shell_call',
      { output: [0, 2].map((code) => ({ outcome: { type: 'exit', exit_code: code } })) },
      'error',
      'exit 2',
    ],
    ['local_shell_call', { output: '{"output":"","metadata":{"exit_code":1}}' }, 'error', 'exit 1'],
    ['local_shell_call', { output: '{"stdout":"","exit_code":0}' }, 'ok', undefined],
    ['computer_call', { status: 'incomplete' }, 'error', 'incomplete'],
    ['computer_call', { status: 'in_progress' }, 'unknown', undefined],
  ])('the output of a %s with %j is %s', (type, fields, status, badge) => {
    const [shown] = request({ type, call_id: 'a', action: {} }, { type: `${type}_output`, call_id: 'a', ...fields })
      .trace.calls;
    expect([shown?.status, shown?.extra?.badge]).toEqual([status, badge]);
  });

  test.each([
    [{ type: 'tool_search_call', execution: 'client' }, ['unanswered-call']],
    [{ type: 'video_read_call', execution: 'server' }, []],
    [{ type: 'shell_call', environment: { type: 'container_reference' } }, []],
    [{ type: 'clock_call' }, []],
  ])('only a call that the client runs needs an output: %j', (item, problems) => {
    expect(request(thought('Hm.'), { ...item, call_id: 'a' }, user, message('Hi.')).problems).toEqual(problems);
  });

  test('approvals, agents and failing MCP servers are shown', () => {
    const readings = bothWays(
      { type: 'mcp_list_tools', server_label: 'wiki', error: 'No route' },
      { type: 'mcp_approval_request', name: 'drop', arguments: '{}' },
      { type: 'mcp_approval_response', approve: false, reason: 'Too risky' },
      { type: 'mcp_call', id: 'm', name: 'get', error: { type: 'http_error', code: 502, message: 'Bad gateway' } },
      { type: 'multi_agent_call', call_id: 's', action: 'spawn_agent', arguments: '{}' },
      { type: 'agent_message', author: '/root/a', content: [{ type: 'input_text', text: 'Found it.' }] },
      { ...message(), content: [{ type: 'output_audio', data: 'AAAA', transcript: 'Said aloud.' }] },
    );
    for (const { events } of readings) {
      expect(
        events.filter(({ kind }) => ['marker', 'call', 'text'].includes(kind)).map(({ label, text }) => [label, text]),
      ).toEqual([
        ['No tools from wiki', 'No route'],
        ['Approval asked for drop', '{}'],
        ['Call refused', 'Too risky'],
        ['get', 'Bad gateway'],
        ['spawn_agent', ''],
        ['Message from /root/a', 'Found it.'],
        ['Assistant', 'Said aloud.'],
      ]);
    }
  });

  test("a hosted shell's streamed output takes no rows", () => {
    const rowsWith = (...events: object[]): number =>
      read(sse([created, added(0, { type: 'shell_call_output', call_id: 'a' }), ...events, completed])).events.length;
    expect(rowsWith(event('shell_call_output_content.delta', { output_index: 0, delta: { stdout: 'x' } }))).toBe(
      rowsWith(),
    );
  });

  test('a history that ends in commentary is not complete', () => {
    const endingIn = (phase: string): string => request(thought('Hm.'), { ...message('Next.'), phase }).summary.status;
    expect([endingIn('commentary'), endingIn('final_answer')]).toEqual(['unknown', 'completed']);
  });

  test('the answer of the compaction endpoint is read', () => {
    const body = { object: 'response.compaction', output: [user, { type: 'compaction' }], usage: { output_tokens: 9 } };
    expect(read(JSON.stringify(body)).summary).toMatchObject({
      format: 'openai-responses',
      usage: { outputTokens: 9 },
    });
  });

  test('generated images are said to be outside the totals', () => {
    const body = { object: 'response', output: [], tool_usage: { image_gen: { total_tokens: 900 } } };
    expect([...read(JSON.stringify(body)).trace.usageNotes]).toEqual([expect.stringContaining('generated images')]);
  });
});

describe('a WebSocket', () => {
  test('requests and steering input are shown in their place', () => {
    const steered = end('incomplete', { incomplete_details: { reason: 'steered' } });
    const events = numbered([created, ...says, event('steer.accepted', {}), steered]);
    events.splice(3, 0, event('steer', { previous_response_id: 'r1', input: 'Shorter.' }));
    const reading = read(jsonLines([event('create', { model: 'm', input: 'Go.' }), ...events]));
    expect([textsOf(reading, 'user'), reading.summary.rounds, reading.problems]).toEqual([['Go.', 'Shorter.'], 1, []]);
  });

  test('the responses of two lanes may interleave', () => {
    const [left = [], right = []] = ['a', 'b'].map((id) =>
      numbered([created, added(0, call(id)), done(0, call(id)), completed]).map((value) => ({
        ...value,
        stream_id: id,
      })),
    );
    const { trace, problems } = read(jsonLines(left.flatMap((value, index) => [value, right[index]])));
    expect([trace.rounds.map(({ calls }) => calls.map(({ callId }) => callId)), problems]).toEqual([
      [['a'], ['b']],
      [],
    ]);
  });
});
