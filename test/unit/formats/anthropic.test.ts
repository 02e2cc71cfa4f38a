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
    ['an unanswered hosted call', [ASK, assistant({ ...use('a'), type: 'server_tool_use' }), ASK], []],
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
