import { describe, expect, it } from 'vitest';
import { readBody } from '../../../src/core/model/body';
import { readableOf } from '../../../src/core/model/content';
import {
  answer,
  call,
  completed,
  count,
  event,
  idAt,
  item,
  type Line,
  message,
  meta,
  output,
  prompt,
  rollout,
  START,
  usage,
} from '../../support/codex';
import { readRollout } from '../../support/read-rollout';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

type Lines = (Line | Line[])[];

const rows = ({ events }: Reading, ...kinds: string[]): string[] =>
  events.filter(({ kind }) => kinds.includes(kind)).map(({ kind, text, label }) => (kind === 'marker' ? label : text));
const started = event('task_started');

describe('the conversation', () => {
  it('reads the sample', () => {
    const reading = readSample('formats/codex.jsonl');
    expect(reading.summary).toMatchObject({
      format: 'codex',
      status: 'completed',
      rounds: 5,
      toolCalls: 3,
      failedCalls: 1,
    });
    expect(reading.summary.usage).toMatchObject({ inputTokens: 22_700, outputTokens: 300, costUsd: null });
    expect(reading.summary.waitingMs).toBe(20_000);
    expect(reading.problems).toEqual([]);
  });

  it.each<[string, Lines]>([
    ['item, then event', [prompt('hi'), answer('ok').reverse()]],
    ['event, then item', [prompt('hi').reverse(), answer('ok')]],
    ['items alone', [message('user', 'hi'), message('assistant', 'ok')]],
    ['events alone', [event('user_message', { message: 'hi' }), event('agent_message', { message: 'ok' })]],
    [
      'paginated',
      [
        message('user', 'hi'),
        completed({ type: 'UserMessage', content: [{ type: 'text', text: 'hi' }] }),
        completed({ type: 'AgentMessage', content: [{ type: 'Text', text: 'ok' }] }),
        message('assistant', 'ok'),
      ],
    ],
  ])('shows each message once, in each of two equal turns: %s', (_, turn) => {
    const end = event('task_complete');
    const reading = readRollout(started, ...turn, end, started, ...turn, end);
    expect(rows(reading, 'user', 'text')).toEqual(['hi', 'ok', 'hi', 'ok']);
    expect(reading.summary.rounds).toBe(2);
  });

  it('counts the parts of a reasoning summary once, and labels ciphertext', () => {
    const summary = ['one', 'two'].map((text) => ({ type: 'summary_text', text }));
    const reading = readRollout(
      summary.map(({ text }) => event('agent_reasoning', { text })),
      item({ type: 'reasoning', summary }),
      item({ type: 'reasoning', summary: [], encrypted_content: 'AAAA' }),
    );
    expect(rows(reading, 'reasoning')).toEqual(['one\n\ntwo', '']);
    expect(reading.summary.reasoningChars).toBe(6);
    expect(reading.trace.events.at(-1)?.extra?.sealed).toBe('encrypted');
  });

  it.each<[string, Lines, string[]]>([
    ['known context', [message('user', '<environment_context>x</environment_context>')], []],
    ['project instructions', [message('user', '# AGENTS.md instructions for /x')], []],
    ['a newer wrapper', [message('user', '<new_thing>x</new_thing>')], []],
    ['a wrapper that was typed', [prompt('<my_tag>x</my_tag>')], ['<my_tag>x</my_tag>']],
    ['a warning in mid-turn', [started, prompt('go'), call('a'), output('a'), message('user', 'Warning: x')], ['go']],
    ['steering', [started, prompt('go'), call('a'), output('a'), prompt('left')], ['go', 'left']],
  ])('tells prompts from injected text: %s', (_, lines, expected) => {
    expect(rows(readRollout(...lines), 'user')).toEqual(expected);
  });

  it('shows an image without its wrapper', () => {
    const url = 'data:image/png;base64,AAAA';
    const [open, close, text] = ['<image name=[Image #1]>', '</image>', 'look'].map((text) => ({
      type: 'input_text',
      text,
    }));
    const content = [open, { type: 'input_image', image_url: url }, close, text];
    const last = readRollout(item({ type: 'message', role: 'user', content })).trace.events.at(-1)!;
    expect(last.kind === 'user' && readableOf(readBody(last.body))).toEqual({ text: 'look', images: [url] });
  });

  it('marks a model change, a compaction and a roll-back, whose spend still counts', () => {
    const context = (model: string): Line => ({ type: 'turn_context', payload: { model } });
    const compacted = {
      type: 'compacted',
      payload: { message: 'so far', replacement_history: [message('user', 'one').payload] },
    };
    const reading = readRollout(
      context('a'),
      prompt('one'),
      answer('1'),
      count(1, 1),
      compacted,
      event('context_compacted'),
      context('b'),
      prompt('two'),
      answer('2'),
      count(2, 3),
      event('thread_rolled_back', { num_turns: 1 }),
    );
    expect(rows(reading, 'user', 'marker')).toEqual([
      'one',
      'Context compacted',
      'Model changed from a to b',
      'two',
      'Rolled back 1 turn',
    ]);
    expect(reading.trace.rounds.map(({ model, abandoned }) => [model, abandoned])).toEqual([
      ['a', false],
      ['b', true],
    ]);
    expect(reading.summary.usage.outputTokens).toBe(3);
  });

  it('reads the oldest logs, with or without their header, and invents no time', () => {
    const records = [
      { id: idAt(0), timestamp: new Date(START), instructions: null },
      { record_type: 'state' },
      ...[message('user', 'hi'), call('a'), output('a'), message('assistant', 'ok')].map(({ payload }) => payload),
    ];
    for (const kept of [records, records.slice(1)]) {
      expect(read(jsonLines(kept)).summary).toMatchObject({
        format: 'codex',
        status: 'completed',
        rounds: 2,
        toolCalls: 1,
        durationMs: null,
      });
    }
  });

  it.each<[string, Lines]>([
    ['running', [started, prompt('go'), answer('so')]],
    ['interrupted', [started, prompt('go'), event('turn_aborted', { reason: 'interrupted' })]],
    ['failed', [started, prompt('go'), event('task_complete', { error: { message: 'quota' } })]],
    ['completed', [prompt('go'), answer('ok')]],
  ])('ends %s', (status, lines) => {
    expect(readRollout(...lines).summary.status).toBe(status);
  });
});

describe('tokens', () => {
  const record = (id: string, tokens: number): Line => ({
    type: 'token_usage_record',
    payload: { response_id: id, usage: usage(tokens) },
  });

  it.each<[string, Lines, (number | null)[]]>([
    ['repeated reports', [call('a'), count(5, 5), output('a'), count(5, 5), answer('x'), count(5, 10)], [5, 5]],
    ['reports after the results', [call('a'), output('a'), count(5, 5), answer('x'), count(2, 7)], [5, 2]],
    [
      'reports before the items',
      [count(5, 5), call('a'), output('a'), call('b'), output('b'), count(2, 7), message('assistant', 'x')],
      [5, 2],
    ],
    ['a total that is zeroed', [answer('x'), count(5, 5), count(0, 0), prompt('y'), answer('z'), count(2, 2)], [5, 2]],
    ['records in place of reports', [answer('x'), record('r', 5), record('r', 5), count(5, 5)], [5]],
    [
      'a log resumed by a newer version',
      [answer('x'), count(5, 5), prompt('y'), answer('z'), record('r', 2), count(2, 7)],
      [5, 2],
    ],
    ['an aborted response', [answer('x'), event('turn_aborted'), prompt('y'), answer('z'), count(2, 2)], [null, 2]],
  ])('gives each round its own: %s', (_, lines, expected) => {
    expect(readRollout(...lines).trace.rounds.map((round) => round.usage?.outputTokens ?? null)).toEqual(expected);
  });

  it.each<[string, object, object, object]>([
    ['start times', {}, { started_at: START / 1000 - 60 }, { started_at: START / 1000 + 5 }],
    ['turn ids within one second', {}, { turn_id: idAt(-200) }, { turn_id: idAt(200) }],
    ['the first own ordinal', { subagent_history_start_ordinal: 7 }, {}, {}],
  ])("leaves out a fork's inherited history, found by %s", (_, header, before, after) => {
    const inherited = [
      meta({ id: idAt(-90_000) }),
      event('task_started', before),
      ...prompt('old'),
      call('a'),
      count(100, 100),
    ];
    const own = [
      event('task_started', after),
      output('a'),
      ...prompt('new'),
      count(100, 100),
      ...answer('ok'),
      count(5, 105),
    ];
    const reading = read(rollout(meta(header), inherited, own));
    expect(reading.summary).toMatchObject({ rounds: 1, toolCalls: 0, usage: { outputTokens: 5 } });
    expect(rows(reading, 'user')).toEqual(['new']);
    expect(rows(reading, 'note')).toContain('old');
    expect(reading.problems).toEqual([]);
  });
});

describe('findings', () => {
  const next = [...prompt('next'), ...answer('ok')];
  const wrongTotal = { ...usage(5), total_tokens: 7 };

  it.each<[string, Lines, string[]]>([
    ['an open call at the end', [call('a')], []],
    ['an open call in an aborted turn', [call('a'), event('turn_aborted'), next], []],
    ['a second header', [next, meta(), next], []],
    ['a replayed call and result', [call('a'), output('a'), call('a'), output('a')], []],
    ['a hosted search', [item({ type: 'web_search_call', action: { query: 'x' } }), next], []],
    ['newer record types', [{ type: 'later', payload: 1 }, event('later_end'), item({ type: 'later' })], []],
    ['a call that is passed over', [call('a'), next], ['unanswered-call']],
    ['a result with no call', [output('a')], ['orphan-result']],
    ['a second result', [call('a'), output('a'), output('a')], ['duplicate-result']],
    ['one id with two inputs', [call('a'), output('a'), call('a', 'shell', {}), output('a')], ['duplicate-call-id']],
    [
      'a result whose call was compacted away',
      [call('a'), { type: 'compacted', payload: {} }, output('a')],
      ['orphan-result'],
    ],
    [
      'broken arguments',
      [item({ type: 'function_call', call_id: 'a', name: 'x', arguments: '{"a' }), output('a')],
      ['invalid-arguments'],
    ],
    ['a call with no id', [item({ type: 'function_call', name: 'x' }), output('a'), next], ['invalid-field']],
    ['a result with no id', [call('a'), item({ type: 'function_call_output', output: '' }), next], ['invalid-field']],
    [
      'a total below its parts',
      [answer('x'), event('token_count', { info: { last_token_usage: wrongTotal } })],
      ['usage-mismatch'],
    ],
    [
      'an error told twice',
      [started, event('error', { message: 'x' }), event('task_complete', { error: { message: 'x' } })],
      ['provider-error'],
    ],
  ])('%s', (_, lines, expected) => {
    expect(readRollout(...lines).problems).toEqual(expected);
  });
});

describe('input that is not typed by the person', () => {
  const shown = (...lines: Lines): string[][] =>
    readRollout(event('task_started'), ...lines)
      .events.filter(({ kind }) => kind === 'user' || kind === 'marker')
      .map(({ kind, label, text }) => [kind, label, text]);
  const letter = { author: '/root', recipient: '/root/a', other_recipients: [], content: 'Count.', trigger_turn: true };
  const between = (fields: object): Line => ({ type: 'inter_agent_communication', payload: { ...letter, ...fields } });
  const pushed = item({ type: 'function_call_output', name: 'watch', output: 'Build is red.' });

  it.each<[Lines, string[]]>([
    [[between({})], ['user', 'Task from /root', 'Count.']],
    [[between({ trigger_turn: false })], ['marker', 'Message from /root', 'Count.']],
    [[between({ content: '', encrypted_content: 'AAAA' })], ['user', 'Task from /root', '(encrypted)']],
    [[message('assistant', JSON.stringify(letter))], ['user', 'Task from /root', 'Count.']],
    [[pushed], ['user', 'Output of watch', 'Build is red.']],
    [
      [call('a'), pushed],
      ['marker', 'Output of watch', 'Build is red.'],
    ],
    [
      [{ type: 'realtime_item', payload: { role: 'user', text: 'Go on.' } }],
      ['marker', 'Spoken by the user', 'Go on.'],
    ],
    [[completed({ type: 'EnteredReviewMode', user_facing_hint: 'main' })], ['marker', 'Review started', 'main']],
    [[item({ type: 'context_compaction' })], ['marker', 'Context compacted', '']],
    [[event('turn_aborted', { reason: 'budget_limited' })], ['marker', 'Stopped at the token budget', '']],
    [
      [event('turn_aborted', { reason: 'interrupted', error: { message: 'Too many denials' } })],
      ['marker', 'Turn aborted', 'Too many denials'],
    ],
    [[event('error', { message: 'No', codex_error_info: 'thread_rollback_failed' })], ['marker', 'Warning', 'No']],
  ])('%j', (lines, row) => {
    expect(shown(...lines)).toEqual([row]);
  });

  it('takes a message for context where Codex says that it wrote it', () => {
    const of = (kind: string): Line =>
      item({
        type: 'message',
        role: 'user',
        content: kind,
        internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] },
      });
    expect(shown(of('goal.reminder'), of('user.text'))).toEqual([['user', 'User', 'user.text']]);
  });
});

describe('a compaction', () => {
  const compacted: Line = { type: 'compacted', payload: { message: 'So far.' } };
  const durationOf = (...lines: Lines): unknown =>
    readRollout(...lines).events.find(({ kind }) => kind === 'marker')?.durationMs;

  it('takes its recorded time, or else the time since the last work of its turn', () => {
    const report = completed(
      { type: 'ContextCompaction' },
      { started_at_ms: START + 1100, completed_at_ms: START + 1900 },
    );
    expect(durationOf(event('task_started'), compacted, report)).toBe(800);
    expect(durationOf(event('task_started'), compacted)).toBe(1000);
    expect(durationOf(prompt('Go.'), answer('Done.'), compacted)).toBeNull();
  });
});

describe('a rollout whose earlier history is in another file', () => {
  const continued = (header: object): Reading =>
    read(
      rollout(
        meta({ history_base: { thread_id: idAt(-9000), end_ordinal_exclusive: 40 }, ...header }),
        output('earlier'),
        count(50, 500),
        prompt('Go on.'),
        answer('Done.'),
        count(3, 503),
      ),
    );

  it("doesn't count that file's last report again, nor miss its calls", () => {
    const { summary, problems } = continued({});
    expect([summary.rounds, summary.usage.outputTokens, problems]).toEqual([1, 3, []]);
  });

  it.each([
    ['a revert', {}, true],
    ['a fork', { forked_from_id: idAt(-9000) }, false],
    ['a reverted fork', { forked_from_id: idAt(-20_000), forked_from_ordinal_exclusive: 10 }, true],
  ])("has totals that are a lower bound if those turns were the thread's own: %s", (_, header, isLowerBound) => {
    expect(continued(header).trace.usageIsLowerBound).toBe(isLowerBound);
  });
});

it('says that it read only a part if an unknown record holds conversation', () => {
  const readingWith = (line: Line): string => readRollout(prompt('Go.'), line).trace.reading;
  expect(readingWith(item({ type: 'browser_call', name: 'open', arguments: '{}' }))).toBe('partial');
  expect(readingWith(event('mcp_tool_call_begin', { invocation: { tool: 'open', arguments: {} } }))).toBe('exact');
  expect(readingWith(event('battery_low', { percent: 3 }))).toBe('exact');
});
