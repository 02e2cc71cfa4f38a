import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { glance } from '../../../src/core/session/recognise';
import { callsOf, sse, statusesOf, textsOf } from '../../support/openai';
import { jsonLines, read, type Reading, readPath, readSample, sampleText, scratchFile } from '../../support/traces';

const user = (content: unknown): object => ({ role: 'user', content });
const answer = (content: unknown): object => ({ role: 'assistant', content });
const longId = (n: number | string): string => `call_${String(n).padStart(20, '0')}`;
const calls = (id: string): object => ({
  role: 'assistant',
  tool_calls: [{ id, function: { name: 'f', arguments: '{}' } }],
});
const result = (id: string): object => ({ role: 'tool', tool_call_id: id, content: 'fine' });
const request = (...messages: object[]): object => ({ model: 'm', messages });
const response = (message: object): object => ({
  object: 'chat.completion',
  choices: [{ message, finish_reason: 'stop' }],
  usage: { prompt_tokens: 9, completion_tokens: 2 },
});
const labelsOf = ({ summary }: Reading): string[] => summary.traces.map(({ label }) => label);
const formatOf = (content: unknown): string | undefined =>
  glance({ path: 'file', bytes: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)) })?.format;

describe('a log of requests', () => {
  function session(turns: number, idOf: (turn: number) => string, edit = (history: object[]) => history): object[] {
    const history = [user('Go.')];
    return Array.from({ length: turns }, (_, turn) => {
      const records = [
        request(...edit(history)),
        response(calls(idOf(turn))),
        request(user(`Title ${turn}`)),
        response(answer('T')),
      ];
      history.push(calls(idOf(turn)), result(idOf(turn)));
      return records;
    }).flat();
  }
  const isRequest = (record: object): boolean => 'messages' in record;
  const marked = (history: object[]): object[] => [
    ...history.slice(0, -1),
    { ...history.at(-1), cache_control: { type: 'ephemeral' } },
  ];

  test.each([
    ['long ids', session(20, longId), 20],
    ['short ids', session(20, (turn) => `c${turn}`), 20],
    ['no responses', session(20, longId).filter(isRequest), 19],
    ['a moving cache mark', session(20, (turn) => `c${turn}`, marked), 20],
    [
      'a system prompt that changes',
      session(
        20,
        (turn) => `c${turn}`,
        (all) => [{ role: 'system', content: `${all.length}` }, ...all],
      ),
      20,
    ],
    ['a sliding window', session(20, longId, (all) => all.slice(all.length > 4 ? -4 : 0)), 20],
  ])('counts each call once across side requests, with %s', (_, records, toolCalls) => {
    const { summary, problems } = read(jsonLines(records));
    expect([summary.toolCalls, summary.traces.length, problems.filter((rule) => rule !== 'repeated-call')]).toEqual([
      toolCalls,
      21,
      [],
    ]);
  });

  test('a call that is sent back without its result is found', () => {
    const records = [
      request(user('Go.')),
      response(calls('a')),
      request(user('Title?')),
      request(user('Go.'), calls('a'), user('And?')),
    ];
    expect(read(jsonLines(records)).problems).toEqual(['unanswered-call']);
  });

  const use = { role: 'assistant', content: [{ type: 'tool_use', id: longId(1), name: 'f', input: {} }] };
  const used = user([{ type: 'tool_result', tool_use_id: longId(1), content: 'fine' }]);
  test.each([
    ['figure', { ...response(calls('a')), usage: { prompt_tokens: 'n/a' } }, [calls('a'), result('a')]],
    ['name', response({ ...calls('a'), tool_calls: [{ id: 'a', function: {} }] }), [calls('a'), result('a')]],
    [
      'figure from Anthropic',
      { type: 'message', stop_reason: 'tool_use', ...use, usage: { input_tokens: 'n/a' } },
      [use, used],
    ],
  ])('a response with a bad %s is not counted again from the next history', (_, flawed, added) => {
    const reading = read(jsonLines([request(user('Go.')), flawed, request(user('Go.'), ...added)]));
    expect([reading.summary.rounds, statusesOf(reading), reading.problems]).toEqual([1, ['ok'], ['invalid-field']]);
  });

  test('a call that could not be read in its response is shown from the next history', () => {
    const flawed = response({ role: 'assistant', content: 'Looking.', tool_calls: 7 });
    const reading = read(jsonLines([request(user('Go.')), flawed, request(user('Go.'), calls('a'), result('a'))]));
    expect([statusesOf(reading), reading.problems]).toEqual([['ok'], ['invalid-field']]);
  });

  test('one conversation can be picked', () => {
    const path = scratchFile(jsonLines(session(3, longId)));
    expect(readPath(path, { traceId: '1' }).summary).toMatchObject({
      rounds: 3,
      toolCalls: 3,
      usage: { outputTokens: 6 },
    });
    expect(textsOf(readPath(path, { traceId: '3' }), 'user')).toEqual(['Title 1']);
  });

  test('two runs of one prompt stay apart when they interleave', () => {
    const [a, b] = [longId('a'), longId('b')];
    const next = (id: string): object[] => [request(user('Go.'), calls(id), result(id)), response(answer(id))];
    const reading = read(
      jsonLines([a, b].flatMap((id) => [request(user('Go.')), response(calls(id))]).concat(next(a), next(b))),
    );
    expect([labelsOf(reading), statusesOf(reading), reading.problems]).toEqual([['Go.', 'Go.'], ['ok', 'ok'], []]);
  });

  test('conversations that start from the same examples stay apart', () => {
    const asked = ['One', 'Two'].map((text) => request(user('Example'), answer('Like so'), user(text)));
    expect(read(jsonLines(asked)).summary.traces).toHaveLength(2);
  });

  test('a response that the client threw away owes no results', () => {
    const history = [user('Go.'), answer('Sure?'), user('Yes.')];
    const sent = { type: 'message', stop_reason: 'tool_use', ...use };
    const reading = read(jsonLines([request(...history), sent, request(...history, user('No, wait.'))]));
    expect([textsOf(reading, 'user'), reading.problems]).toEqual([['Go.', 'Yes.', 'No, wait.'], []]);
  });

  test('a stored conversation is found by the id of its last response', () => {
    const turn = (input: string, id: string, previous?: string): object[] => [
      { model: 'm', input, previous_response_id: previous },
      { object: 'response', id, output: [] },
    ];
    const path = scratchFile(jsonLines([turn('Go.', 'r1'), turn('Title?', 'r2'), turn('More.', 'r3', 'r1')].flat()));
    expect(textsOf(readPath(path, { traceId: '1' }), 'user')).toEqual(['Go.', 'More.']);
  });
});

describe('a dataset', () => {
  test('each row is a run, although rows repeat each other and their ids', () => {
    const row = { messages: [user('Go.'), calls(longId(1))], reward: 0.5, category: 'bread' };
    const reading = read(jsonLines([row, { ...row, id: 'x' }, { ...row, id: 'x' }]));
    expect(reading.summary).toMatchObject({ format: 'dataset', toolCalls: 3 });
    expect(reading.summary.traces.map(({ id }) => id)).toEqual(['1', 'x', 'x#3']);
    expect(reading.summary.traces[0]).toEqual({
      id: '1',
      label: 'Go.',
      score: 0.5,
      metadata: [{ label: 'category', value: 'bread' }],
    });
    expect([statusesOf(reading), reading.problems]).toEqual([['unknown', 'unknown', 'unknown'], []]);
  });

  test('a picked row is read alone', () => {
    const path = scratchFile(jsonLines(['One', 'Two'].map((text) => ({ messages: [user(text), answer('Yes')] }))));
    expect(readPath(path, { traceId: '2' }).events.map(({ text }) => text)).toEqual(['Two', '', 'Yes']);
  });

  test('answers beside the conversation make the reading partial', () => {
    const row = { messages: [user('Go.'), answer('Yes')], rejected: [answer('No')] };
    expect(read(jsonLines([row, row])).trace.reading).toBe('partial');
  });

  const turns = (...pairs: [string, string][]): object => ({
    conversations: pairs.map(([from, value]) => ({ from, value })),
  });
  const json = '{"name": "f", "arguments": {"a": 1}}';
  const typed = (role: string, ...parts: [string, string][]): object => ({
    role,
    content: parts.map(([type, value]) => ({ type, value })),
  });
  test.each([
    ['roles', turns(['human', 'Go.'], ['function_call', json], ['observation', 'fine'])],
    [
      'tags',
      turns(
        ['system', `<tool_call>${json}</tool_call>`],
        ['human', 'Go.'],
        ['gpt', `<think>\n</think>\n<tool_call>\n${json}\n</tool_call>`],
        ['human', '<tool_response>\nfine\n</tool_response>'],
      ),
    ],
    [
      'tags in chat messages',
      {
        messages: [
          user('Go.'),
          answer(`<tool_call>${json}</tool_call>`),
          { role: 'tool', content: 'fine' },
          answer(''),
        ],
      },
    ],
    [
      'typed values',
      {
        messages: [
          typed('user', ['text', 'Go.']),
          typed('assistant', ['tool_call', json]),
          typed('tool', ['text', 'fine']),
          typed('assistant'),
        ],
      },
    ],
  ])('reads calls in %s', (_, row) => {
    const reading = read([row, row]);
    expect([labelsOf(reading), textsOf(reading, 'call'), reading.problems]).toEqual([
      ['Go.', 'Go.'],
      ['fine', 'fine'],
      [],
    ]);
    expect([callsOf(reading)[0], textsOf(reading, 'text')]).toEqual([['f', { a: 1 }], []]);
  });

  test("text and reasoning around tags are kept, and a call in Python's spelling has its name", () => {
    const reading = read(
      turns(['human', 'Go.'], ['gpt', "<think>Hm.</think>First.<tool_call>{'name': 'g'}</tool_call>Then."]),
    );
    expect([textsOf(reading, 'reasoning'), textsOf(reading, 'text'), callsOf(reading)]).toEqual([
      ['Hm.'],
      ['First.', 'Then.'],
      [['g', "{'name': 'g'}"]],
    ]);
  });
});

describe('a batch file', () => {
  test('requests are labelled by their prompts', () => {
    const lines = [
      { custom_id: 'a', url: '/v1/chat/completions', body: request(user('One')) },
      { custom_id: 'b', params: request(user('Two')) },
    ];
    expect(read(jsonLines(lines)).summary.traces).toEqual([
      { id: 'a', label: 'One' },
      { id: 'b', label: 'Two' },
    ]);
  });

  test.each([
    [
      { response: { status_code: 400, body: { error: { message: 'Too long' } } } },
      'Request failed (HTTP 400)',
      'Too long',
    ],
    [
      { response: null, error: { code: 'batch_expired', message: 'Too late' } },
      'Request failed (batch_expired)',
      'Too late',
    ],
    [{ result: { type: 'errored', error: { error: { message: 'Bad' } } } }, 'Request failed (errored)', 'Bad'],
  ])('a failed line costs no other: %j', (fields, label, text) => {
    const good = { custom_id: 'b', response: { status_code: 200, body: response(answer('Yes')) } };
    const reading = read(jsonLines([{ custom_id: 'a', ...fields }, good]));
    expect(reading.events).toContainEqual(expect.objectContaining({ label, text }));
    expect([reading.summary.usage.outputTokens, reading.problems]).toEqual([2, ['provider-error']]);
  });

  test('a batch of embeddings is no trace', () => {
    expect(
      formatOf({ custom_id: 'a', url: '/v1/embeddings', body: { model: 'text-embedding-small', input: 'x' } }),
    ).toBeUndefined();
  });
});

describe('captured traffic', () => {
  const PRIVATE = 'private-header-value';
  const headers = [{ name: 'cookie', value: PRIVATE }];
  const entry = (
    second: number,
    sent: object,
    content: object,
    status = 200,
    path = '/v1/chat/completions',
  ): object => ({
    startedDateTime: `2026-03-02T09:00:0${second}Z`,
    time: 250,
    request: {
      method: 'POST',
      url: `https://gateway.example${path}`,
      headers,
      postData: { text: JSON.stringify(sent) },
    },
    response: { status, headers, content },
  });
  const archive = (...entries: object[]): object => ({ log: { version: '1.2', entries } });
  const stream = sse([...['Hel', 'lo'].map((content) => ({ choices: [{ delta: { content } }] })), '[DONE]']);
  const chunks = (bytes: Buffer): string =>
    JSON.stringify([bytes.subarray(0, 9), bytes.subarray(9)].map((part) => part.toString('base64')));

  test.each(['formats/har.har', 'formats/proxy-log.jsonl'])('%s has measured rounds and an elapsed call', (name) => {
    const { trace, summary } = readSample(name);
    expect(trace.rounds.map(({ durationMs, basis }) => [Math.round(durationMs ?? 0), basis])).toEqual(
      [900, 300, 600].map((ms) => [ms, 'measured']),
    );
    expect([Math.round(trace.calls[0]?.durationMs ?? 0), summary.traces.length, summary.usage.outputTokens]).toEqual([
      500, 2, 24,
    ]);
  });

  test.each([
    ['text', { text: stream }],
    ['base64', { encoding: 'base64', text: Buffer.from(stream).toString('base64') }],
    ['gzip chunks', { encoding: 'base64', text: chunks(gzipSync(stream)) }],
    ['brotli chunks', { encoding: 'base64', text: chunks(brotliCompressSync(stream)) }],
  ])('a stream is read from %s', (_, content) => {
    const reading = read(archive(entry(1, request(user('Hi')), content)));
    expect([textsOf(reading, 'text'), reading.problems]).toEqual([['Hello'], []]);
  });

  test('a method may be in lower case, and a request that is not JSON makes the reading partial', () => {
    const sample = sampleText('formats/har.har');
    expect(read(sample.replaceAll('"POST"', '"post"')).summary).toEqual(read(sample).summary);
    expect(read(sample.replace(/"text": ?"\{/, '"text": "')).summary.reading).toBe('partial');
  });

  test('a refused request and its retry are one conversation, in the order of time', () => {
    const refused = entry(1, request(user('Hi')), { text: '{"error":{"message":"Slow down"}}' }, 429);
    const reading = read(archive(entry(2, request(user('Hi')), { text: stream }), refused));
    expect(reading.trace.rounds.map(({ status }) => status)).toEqual(['failed', 'completed']);
    expect([textsOf(reading, 'user'), reading.findings.map(({ message }) => message)]).toEqual([
      ['Hi'],
      [expect.stringMatching(/HTTP 429.*Slow down/)],
    ]);
  });

  test('a response that was not saved makes the totals a lower bound', () => {
    expect(read(archive(entry(1, request(user('Hi')), {}))).trace.usageIsLowerBound).toBe(true);
  });

  test('model traffic is found behind much else, and an archive without any is no trace', () => {
    const others = Array.from({ length: 300 }, () =>
      entry(1, { messages: [{ to: '1', text: 'x'.repeat(900) }] }, { text: '{}' }, 200, '/v1/messages'),
    );
    const counting = entry(1, request(user('Hi')), { text: '{}' }, 200, '/v1/messages/count_tokens');
    expect(formatOf(archive(...others, counting))).toBeUndefined();
    expect(read(archive(...others, counting, entry(2, request(user('Hi')), { text: stream }))).summary).toMatchObject({
      format: 'har',
      rounds: 1,
    });
  });

  const tapped = { request: { path: '/v1/chat/completions', headers, body: request(user('Hi')) }, duration_ms: 250 };
  const liteLlm = {
    call_type: 'acompletion',
    messages: [user('Hi')],
    startTime: 1772442000,
    endTime: 1772442000.25,
    metadata: { headers },
  };
  test.each([
    ['a HAR', archive(entry(1, request(user('Hi')), { text: stream }), entry(2, request(user('Ho')), {}, 500))],
    [
      'claude-tap',
      jsonLines([
        { ...tapped, response: { status: 200, headers, body: stream } },
        { ...tapped, response: { status: 500, headers } },
      ]),
    ],
    [
      'LiteLLM',
      jsonLines([
        { ...liteLlm, response: response(answer('Hello')) },
        { ...liteLlm, error_str: 'Down' },
      ]),
    ],
  ])('no event of %s leads to a header', (_, content) => {
    const { trace, events, problems } = read(content);
    expect([trace.rounds.map(({ durationMs }) => durationMs), problems]).toEqual([[250, 250], ['provider-error']]);
    const stored = trace.events.flatMap(({ ref, also }) => [ref, ...also]).map((ref) => ref.file.stored(ref));
    expect(JSON.stringify([stored, events, trace.sections])).not.toContain(PRIVATE);
  });

  test("LiteLLM's cost counts", () => {
    expect(read({ ...liteLlm, response: response(answer('Hello')), response_cost: 0.5 }).summary.usage.costUsd).toBe(
      0.5,
    );
  });

  test("a WebSocket's requests go before their responses", () => {
    const sent = ['One', 'Two'].map((input, index) => ({
      type: 'response.create',
      input,
      previous_response_id: index ? 'r0' : undefined,
    }));
    const events = [0, 1].flatMap((index) => [
      { type: 'response.created', response: { id: `r${index}` }, sequence_number: 3 * index },
      { type: 'response.output_text.delta', output_index: 0, delta: `Answer ${index}`, sequence_number: 3 * index + 1 },
      { type: 'response.completed', response: { id: `r${index}` }, sequence_number: 3 * index + 2 },
    ]);
    const reading = read({
      request: { path: '/v1/responses', body: sent[1], ws_events: sent },
      response: { status: 101, ws_events: events },
    });
    const said = reading.events.filter(({ kind }) => kind === 'user' || kind === 'text').map(({ text }) => text);
    expect([said, reading.problems]).toEqual([['One', 'Answer 0', 'Two', 'Answer 1'], []]);
  });
});

describe('a known dialect in other JSON', () => {
  const chat = [user('Go.'), calls('a'), result('a'), answer('Done.')];

  test('lists are found at any place, each a run', () => {
    const reading = read({ data: { byId: { x: { title: 'Bread', log: chat }, y: { log: chat } } } });
    expect(reading.summary).toMatchObject({ format: 'wrapped', toolCalls: 2 });
    expect([reading.summary.traces[0]?.metadata, reading.trace.reading]).toEqual([
      [{ label: 'title', value: 'Bread' }],
      'exact',
    ]);
  });

  test('requests go before their responses, and are threaded', () => {
    const lines = [
      { answer: response(calls('a')), sent: request(user('Go.')) },
      { answer: response(answer('Done.')), sent: request(...chat.slice(0, 3)) },
    ];
    const reading = read(jsonLines(lines));
    expect([reading.summary.rounds, statusesOf(reading), reading.summary.usage.outputTokens, reading.problems]).toEqual(
      [2, ['ok'], 4, []],
    );
  });

  test('a stream is merged from events that each have a wrapper', () => {
    const events = [
      { type: 'message_start', message: { role: 'assistant' } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hello' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
      { type: 'message_stop' },
    ];
    const reading = read(jsonLines(events.map((chunk, at) => ({ at, chunk }))));
    expect([textsOf(reading, 'text'), reading.problems]).toEqual([['Hello'], []]);
  });

  test('conversation that lies beside it makes the reading partial', () => {
    expect(read({ run: { history: chat, steps: [{ tool: 'f', args: {} }] } }).trace.reading).toBe('partial');
  });

  test('prompts alone are no trace', () => {
    expect(formatOf({ agents: [{ prompt: [{ role: 'system', content: 'Be brief.' }, user('{{input}}')] }] })).not.toBe(
      'wrapped',
    );
  });
});
