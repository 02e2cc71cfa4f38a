import { describe, expect, it } from 'vitest';
import { glance } from '../../../src/core/session/recognise';
import { jsonLines, read, readSample } from '../../support/traces';

const use = (id: string): object => ({ type: 'tool_use', id, name: 'lookup', input: { id } });
const result = (id: string): object => ({ type: 'tool_result', tool_use_id: id, content: `found ${id}` });
const text = (words: string): object => ({ type: 'text', text: words });
const user = (...content: object[]): object => ({ role: 'user', content });
const assistant = (...content: object[]): object => ({ role: 'assistant', content });
const request = (messages: object[], model = 'claude-test'): object => ({ model, messages });
const reply = (...content: object[]): object => ({
  type: 'message',
  role: 'assistant',
  content,
  stop_reason: 'end_turn',
  usage: { output_tokens: 3 },
});
const ASK = user(text('Look it up'));
const RUNNING = { ...result('a'), content: 'half', status: 'running' };
const UNSIGNED = { type: 'thinking', thinking: 'Hm' };

describe('Anthropic payloads', () => {
  it('pairs the calls and results of a request', () => {
    const { summary, events, findings } = readSample('formats/anthropic.request.json');
    expect(summary).toMatchObject({ format: 'anthropic', rounds: 2, toolCalls: 2, usage: { outputTokens: null } });
    expect(events[0]).toMatchObject({ label: 'System prompt' });
    expect(events.find(({ label }) => label === 'list_sailings')).toMatchObject({
      status: 'ok',
      text: '10:05 on time\n14:30 cancelled',
    });
    expect(findings).toEqual([]);
  });

  it('expects neither results nor signatures of a whole response', () => {
    const { summary, events, findings } = read(reply(UNSIGNED, use('a')));
    expect(summary).toMatchObject({ status: 'completed', reasoningChars: 2, usage: { outputTokens: 3 } });
    expect(events.find(({ kind }) => kind === 'call')?.status).toBe('unknown');
    expect(findings).toEqual([]);
  });

  it.each([
    ['schema_enforcement_failed', 'failed', 'not-run', ['provider-error']],
    ['server_timeout', 'interrupted', 'not-run', ['provider-error']],
    ['pause_turn', 'completed', 'unknown', []],
  ])('reads the stop reason %s alike in a response and a stream', (reason, status, callStatus, rules) => {
    const message = { ...reply(use('a')), stop_reason: reason };
    for (const content of [message, jsonLines([{ type: 'message_start', message }, { type: 'message_stop' }])]) {
      const { summary, trace, problems } = read(content);
      expect([summary.status, trace.calls[0]?.status, problems]).toEqual([status, callStatus, rules]);
    }
  });

  it('shows why the model refused, and what was left unfinished', () => {
    const unfinished = [
      { type: 'incomplete_text', text: 'First I' },
      { type: 'incomplete_tool_use', tool_use_id: 'a', name: 'lookup', partial_json: '{"id' },
    ];
    const refusal = { stop_reason: 'refusal', stop_details: { explanation: 'Unsafe' }, incomplete_content: unfinished };
    const { events, findings } = read({ ...reply(), ...refusal });
    expect(events.slice(1, 4)).toMatchObject([{ text: 'First I' }, { status: 'not-run' }, { text: 'Unsafe' }]);
    expect(findings).toMatchObject([{ rule: 'response-stopped' }]);
  });

  it('gives a response to the model that took over, and blames nobody for the call that was left', () => {
    const fallback = { type: 'fallback', from: { model: 'claude-a' }, to: { model: 'claude-b' } };
    const { trace, events, findings } = read(
      jsonLines([
        { type: 'message_start', message: { model: 'claude-a' } },
        { type: 'content_block_start', index: 0, content_block: use('a') },
        { type: 'content_block_delta', index: 0, delta: { type: 'input_json_delta', partial_json: '{"id' } },
        { type: 'content_block_stop', index: 0, incomplete: true },
        { type: 'content_block_start', index: 0, content_block: fallback },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
        { type: 'message_stop' },
      ]),
    );
    expect(trace.rounds[0]?.model).toBe('claude-b');
    expect(events.slice(1)).toMatchObject([
      { status: 'not-run' },
      { label: 'claude-a declined, and claude-b took over' },
    ]);
    expect(findings).toEqual([]);
  });

  it("takes a result's status from its field, and keeps what came while the call ran", () => {
    const { events } = read([assistant(use('a')), user(RUNNING), user({ ...result('a'), status: 'failed' })]);
    expect(events.slice(1)).toMatchObject([
      { status: 'error', text: 'found a' },
      { text: 'half', depth: 1 },
    ]);
  });

  it('says that it did not understand results that name their call in another way', () => {
    const { summary, problems } = read([
      ASK,
      assistant(use('a')),
      user({ type: 'tool_result', toolUseID: 'a' }),
      reply(),
    ]);
    expect([summary.reading, problems]).toEqual(['partial', []]);
  });

  it('shows only what each request of a log adds', () => {
    const second = [ASK, assistant(use('a')), user(result('a'))];
    const log = [
      request([ASK]),
      reply(use('a')),
      request(second),
      reply(text('Done')),
      request([user(text('Again')), ...second.slice(1)]),
    ];
    const { events, summary, findings } = read(jsonLines(log));
    expect(events.filter(({ kind }) => ['user', 'call', 'text'].includes(kind)).map((event) => event.text)).toEqual([
      'Look it up',
      'found a',
      'Done',
      'Again',
      'found a',
    ]);
    expect(summary.usage.outputTokens).toBe(6);
    expect(findings).toEqual([]);
  });

  const HISTORIES: [string, object[], string[]][] = [
    [
      'neighbours of one role',
      [ASK, assistant(use('a')), assistant(use('b')), user(result('b')), user(result('a'))],
      [],
    ],
    ['a call in the last message', [ASK, assistant(use('a'))], []],
    [
      'an assistant first, and a system message inside',
      [assistant(use('a')), user(result('a')), { role: 'system', content: 'Be brief' }],
      [],
    ],
    [
      'signed thinking without text, after other blocks',
      [ASK, assistant(text(' '), { type: 'thinking', thinking: '', signature: 'c2ln' })],
      [],
    ],
    ['a hosted call that is paused', [ASK, assistant({ ...use('a'), type: 'server_tool_use' })], []],
    [
      'a result missing from the last turn',
      [ASK, assistant(use('a'), use('b')), user(result('a'))],
      ['unanswered-call'],
    ],
    [
      'a result a turn late',
      [ASK, assistant(use('a')), ASK, assistant(text('Well?')), user(result('a'))],
      ['unanswered-call'],
    ],
    [
      'a call that is answered twice while it runs',
      [ASK, assistant(use('a')), user(RUNNING), assistant(text('Wait')), user(RUNNING, result('a'))],
      [],
    ],
    [
      'a system message of settings alone',
      [ASK, { role: 'system', output_config: { effort: 'low' } }, assistant(use('a'))],
      [],
    ],
    ['a result without a call', [ASK, assistant(text('Yes')), user(result('a'))], ['orphan-result']],
    ['two results for a call', [ASK, assistant(use('a')), user(result('a'), result('a'))], ['duplicate-result']],
    [
      'an id used in two turns',
      [ASK, assistant(use('a')), user(result('a')), assistant(use('a')), user(result('a'))],
      ['duplicate-call-id'],
    ],
    ['unsigned thinking', [ASK, assistant(UNSIGNED)], ['missing-signature']],
    ['a blank signature', [ASK, assistant({ ...UNSIGNED, signature: '' })], ['missing-signature']],
    ['content of the wrong type', [{ role: 'user', content: 4 }, assistant(use('a'))], ['invalid-field']],
  ];
  it.each(HISTORIES)('judges %s alike in a request and a bare list', (_, messages, rules) => {
    expect(read(request(messages)).problems).toEqual(rules);
    expect(read(messages).problems).toEqual(rules);
  });

  it('reports text ahead of the results once, and only where the model is known', () => {
    const messages = [ASK, assistant(use('a'), use('b')), user(text('Here'), result('a'), result('b'))];
    expect(read(request(messages)).problems).toEqual(['invalid-field']);
    expect(read(messages).problems).toEqual([]);
  });

  it("asks no signature of another provider's model", () => {
    expect(read(request([ASK, assistant(UNSIGNED)], 'open-model')).findings).toEqual([]);
  });

  it.each<[string, object]>([
    ['a chat of text alone', request([ASK, assistant(text('Yes'))])],
    ["another provider's thinking", request([ASK, assistant({ type: 'thinking', thinking: [text('Hm')] })])],
    ['a Responses item', { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Yes' }] }],
    [
      'an application log',
      [
        { type: 'message_start', queue: 'mail' },
        { type: 'error', error: { type: 'io_error' } },
      ],
    ],
  ])('does not claim %s', (_, value) => {
    expect(glance({ path: 'file', bytes: Buffer.from(JSON.stringify(value)) })?.format).not.toBe('anthropic');
  });
});
