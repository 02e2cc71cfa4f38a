import { describe, expect, test } from 'vitest';
import { readableOf } from '../../../src/core/model/content';
import { readBody } from '../../../src/core/model/body';
import { assistant, type Fields, log, result, text, use, user } from '../../support/claude-records';
import { jsonLines, read, readSample, underlined } from '../../support/traces';

const ask = user('go');
const call = assistant('m1', use('t1'));
const answer = assistant('m2', text('done'));
const turn = [ask, call, result('t1'), answer];
const boundary = { type: 'system', subtype: 'compact_boundary', parentUuid: null };
const interrupt = user([text('[Request interrupted by user]')]);
const apiError = assistant('e', text('API Error: 500'), { model: '<synthetic>' }, { isApiErrorMessage: true });
const usage = (output: number, stop: string | null = null): Fields => ({
  stop_reason: stop,
  usage: { input_tokens: 3, output_tokens: output },
});

test('the sample is a finished session', () => {
  const { summary, problems } = readSample('formats/claude-code.jsonl');
  expect(summary).toMatchObject({ format: 'claude-code', status: 'completed', rounds: 3, toolCalls: 2 });
  expect(problems).toEqual([]);
});

test('a log is recognised behind a long run of titles, and a look-alike is not', () => {
  const titles = jsonLines(Array.from({ length: 50 }, () => ({ type: 'summary', summary: 'Old', leafUuid: 'x' })));
  expect(read(titles + log(turn)).summary.toolCalls).toBe(1);
  expect(() => read(log([{ type: 'user', name: 'ada' }, { type: 'login' }]))).toThrow(/not an agent trace/);
});

describe('responses', () => {
  test('lines with one id are one round, counted at the largest output, whatever lies between', () => {
    const { summary, trace } = read(
      log([
        ask,
        assistant('m1', use('t1'), usage(2)),
        result('t1'),
        assistant('m1', use('t2'), usage(90, 'tool_use')),
        assistant('m1', text('\n\n'), usage(5)),
        result('t2'),
      ]),
    );
    expect(summary).toMatchObject({ rounds: 1, toolCalls: 2, usage: { inputTokens: 3, outputTokens: 90 } });
    expect(summary.usageIsLowerBound).toBe(false);
    expect(trace.rounds[0]).toMatchObject({ durationMs: 4000, basis: 'elapsed' });
  });

  test('a response that never gets a stop reason makes its count and the total a lower bound', () => {
    const { trace, summary } = read(
      log([ask, assistant('m1', text('a'), usage(1)), ask, assistant('m2', text('b'), usage(7, 'end_turn'))]),
    );
    expect(summary.usageIsLowerBound).toBe(true);
    expect(trace.rounds).toMatchObject([
      { usage: { outputTokens: 1 }, outputIsLowerBound: true },
      { usage: { outputTokens: 7 }, outputIsLowerBound: false },
    ]);
  });

  test('replayed records count once', () => {
    const { summary, problems } = read(log(turn) + log([...turn, ask, assistant('m3', text('more'))]));
    expect(summary).toMatchObject({ rounds: 3, toolCalls: 1, usage: { outputTokens: 30 } });
    expect(problems).toEqual([]);
  });

  test.each<[string, Fields[], string]>([
    ['a prompt', [ask], 'running'],
    ['an open call', [ask, call], 'running'],
    ['a result', [ask, call, result('t1')], 'running'],
    ['text with no stop reason', [ask, assistant('m', text('hi'), usage(1))], 'completed'],
    ['/exit after an answer', [...turn, user('<command-name>/exit</command-name>')], 'completed'],
    ['an interruption', [ask, call, interrupt], 'interrupted'],
    ['an API error', [ask, apiError], 'failed'],
  ])('the status after %s', (_, records, status) => {
    expect(read(log(records)).summary.status).toBe(status);
  });
});

describe('what is filed under the user', () => {
  test.each<[Fields, string, string, string]>([
    [user('<b>bold</b> please'), 'user', 'User', '<b>bold</b> please'],
    [user('<ide_opened_file>a.ts</ide_opened_file>\nfix it'), 'user', 'User', 'fix it'],
    [user([text('<ide_selection>x</ide_selection>'), text('fix it')]), 'user', 'User', 'fix it'],
    [user('Skill text', { isMeta: true }), 'note', 'Injected context', 'Skill text'],
    [
      user('<command-name>/review</command-name><command-args>12</command-args>'),
      'marker',
      'Slash command',
      '/review 12',
    ],
    [user('<bash-input>ls</bash-input>'), 'marker', 'Shell command', 'ls'],
    [user('<local-command-stdout>\x1b[2mok\x1b[22m</local-command-stdout>'), 'marker', 'Command output', 'ok'],
    [user('<task-notification><summary>Done</summary></task-notification>'), 'marker', 'Notification', 'Done'],
    [user('Done', { origin: { kind: 'task-notification' } }), 'marker', 'Notification', 'Done'],
    [
      { type: 'attachment', attachment: { type: 'queued_command', prompt: 'also' } },
      'user',
      'User (during the turn)',
      'also',
    ],
    [user('Your turn', { origin: { kind: 'peer' }, isMeta: true }), 'marker', 'Notification', 'Your turn'],
    [user('Go on', { origin: { kind: 'auto-continuation' } }), 'note', 'Injected context', 'Go on'],
    [{ type: 'from-the-future' }, 'note', 'From the future', ''],
  ])('%j', (record, kind, label, words) => {
    expect(read(log([...turn, record])).events.at(-1)).toMatchObject({ kind, label, text: words });
  });

  test('a pasted image belongs to its prompt', () => {
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
    const [prompt] = read(log([user([text('look'), image])])).trace.main.events;
    const shown = readableOf(prompt?.kind === 'user' && readBody(prompt.body));
    expect(shown).toEqual({ text: 'look', images: ['data:image/png;base64,AAAA'] });
  });
});

describe('what happens to a conversation', () => {
  test.each([
    ["The user doesn't want to proceed with this tool use.", 'denied'],
    ['Permission to use Bash with command rm x has been denied.', 'denied'],
    ['Exit code 1\nPermission denied', 'error'],
  ])('the error %j is %s', (content, status) => {
    expect(read(log([ask, call, result('t1', {}, { content, is_error: true })])).trace.calls[0]?.status).toBe(status);
  });

  test('a recorded duration is measured, any other elapsed, and the wait for a prompt is set apart', () => {
    const timed = [assistant('m3', use('t2')), result('t2', { toolUseResult: { durationMs: 40 } })];
    const { trace, summary } = read(log([...turn, ask, ...timed]));
    expect(trace.calls).toMatchObject([
      { durationMs: 1000, basis: 'elapsed' },
      { durationMs: 40, basis: 'measured' },
    ]);
    expect(summary.waitingMs).toBe(1000);
  });

  test('a compaction holds its summary, and a new model is announced', () => {
    const next = assistant('m3', text('hi'), { model: 'claude-b' });
    const { events } = read(log([...turn, boundary, user('So far', { isCompactSummary: true }), next]));
    expect(events.filter(({ kind }) => kind === 'marker')).toMatchObject([
      { label: 'Context compacted', text: 'So far' },
      { label: 'Model changed from claude-a to claude-b' },
    ]);
  });

  test('a second prompt under one parent rewinds the first, whose spend still counts', () => {
    const again = [user('first'), assistant('m3', text('a')), user('second', { parentUuid: 'u3' })];
    const { trace, summary } = read(log([...turn, ...again]));
    expect(trace.main.events.filter(({ abandoned }) => abandoned).map(({ kind }) => kind)).toEqual([
      'user',
      'round',
      'text',
    ]);
    expect(summary.usage.outputTokens).toBe(30);
  });

  test('a fork by a hook, or a prompt after /exit, is no rewind', () => {
    const exit = user('<command-name>/exit</command-name>');
    const records = [...turn, { type: 'progress' }, { ...exit, parentUuid: 'u3' }, user('back', { parentUuid: 'u3' })];
    expect(read(log(records)).trace.events.some(({ abandoned }) => abandoned)).toBe(false);
  });
});

describe('findings', () => {
  const gateway = (id: string): Fields => assistant(id, use('call_0'), { model: 'other-model' });

  test.each<[string, Fields[]]>([
    [
      'a result written before its call',
      [ask, result('t1', { parentUuid: 'u2' }), { ...call, parentUuid: 'u0' }, answer],
    ],
    ['an open call at the end', [ask, call]],
    ['an open call in an interrupted turn', [ask, call, interrupt, ask, answer]],
    ['an open call that is resumed from before', [ask, call, user('on', { parentUuid: 'u0', isMeta: true }), answer]],
    ['a call and its result each written twice', [ask, call, call, result('t1'), result('t1'), answer]],
    ['a first record whose parent is elsewhere', [{ ...ask, parentUuid: 'earlier' }, answer]],
    ['a clock that steps back', [ask, call, result('t1', { timestamp: '2020-01-01T00:00:00Z' }), answer]],
    ['a call and its result written again', [ask, call, result('t1'), call, result('t1'), answer]],
    ["a gateway's reused call ids", [ask, gateway('m1'), result('call_0'), gateway('m2'), result('call_0')]],
    [
      'a result after a compaction that kept its call',
      [ask, call, { ...boundary, compactMetadata: { preservedSegment: {} } }, result('t1'), answer],
    ],
    ['a call of an aborted response', [ask, { ...call, isAbortedMidStream: true }, ask, answer]],
    ['a logged retry', [ask, { type: 'system', subtype: 'api_error', retryAttempt: 1, maxRetries: 10 }, answer]],
  ])('none on %s', (_, records) => {
    expect(read(log(records)).problems).toEqual([]);
  });

  test('a refused response is one finding, and its call is none', () => {
    const refused = assistant('m1', use('t1'), { stop_reason: 'refusal' });
    expect(read(log([ask, refused, answer])).problems).toEqual(['response-stopped']);
  });

  test.each<[string, string, Fields[]]>([
    ['unanswered-call', '"t1"', [ask, call, ask, answer]],
    ['unanswered-call', '"t1"', [ask, call, { ...interrupt, parentUuid: 'deleted' }, ask, answer]],
    ['missing-parent', '"gone"', [...turn, { ...interrupt, parentUuid: 'gone' }]],
    ['orphan-result', '"t9"', [ask, answer, result('t9')]],
    ['orphan-result', '"t1"', [ask, call, boundary, result('t1'), answer]],
    ['duplicate-result', '"t1"', [ask, call, result('t1'), result('t1'), answer]],
    ['duplicate-call-id', '"t1"', [...turn, ask, assistant('m3', use('t1', 'Read')), result('t1')]],
    ['duplicate-event-id', '"u0"', [...turn, user('other', { uuid: 'u0' })]],
    ['missing-parent', '"gone"', [ask, { ...answer, parentUuid: 'gone' }]],
    ['parent-cycle', '"u1"', [ask, { ...call, parentUuid: 'u2' }, result('t1'), answer]],
    ['provider-error', '"API Error: 500"', [ask, apiError]],
    ['output-truncated', '"max_tokens"', [ask, assistant('m', text('a'), { stop_reason: 'max_tokens' })]],
    ['missing-signature', '""', [ask, assistant('m', { type: 'thinking', thinking: 'a', signature: '' }), ask, answer]],
    ['invalid-field', '7', [...turn, user(7)]],
  ])('%s on %s', (rule, token, records) => {
    const content = log(records);
    expect(read(content).findings.map((found) => [found.rule, underlined(content, found)])).toEqual([[rule, token]]);
  });
});

describe('outcomes given in fields', () => {
  const failed = { is_error: true, content: 'In new words' };
  const poll = (name: string, detail: Fields): Fields[] => [
    assistant('m2', use('t2', name)),
    result('t2', { toolUseResult: detail }),
  ];
  const launch = result('t1', { toolUseResult: { backgroundTaskId: 'b1' } });
  const timedOut = result('t1', { toolUseResult: { backgroundTaskId: 'b1', timedOutAfterMs: 120_000 } });
  const notice = (status: string): Fields =>
    user(`<task-notification><task-id>b1</task-id><status>${status}</status></task-notification>`);

  test.each<[string, string | undefined, Fields[]]>([
    ['denied', undefined, [result('t1', { toolDenialKind: 'automode-blocked' }, failed)]],
    ['error', 'interrupted', [result('t1', { toolDenialKind: 'interrupted' }, failed)]],
    ['error', 'interrupted', [result('t1', { toolUseResult: { interrupted: true } })]],
    ['error', 'timed out', [result('t1', { toolUseResult: { timedOut: true } })]],
    ['error', 'HTTP 404', [result('t1', { toolUseResult: { url: 'https://example.test', code: 404 } })]],
    ['error', undefined, [result('t1', { toolUseResult: { success: false } })]],
    ['unknown', 'timed out, background', [timedOut]],
    ['ok', 'timed out, background, completed', [timedOut, notice('completed')]],
    ['error', 'timed out, background, stopped', [timedOut, ...poll('TaskStop', { task_id: 'b1' })]],
    ['ok', 'background', [launch]],
    ['error', 'background, failed', [launch, notice('failed')]],
    ['ok', 'background, killed', [launch, notice('killed')]],
    ['ok', 'background', [launch, ...poll('TaskOutput', { task: { task_id: 'b1', status: 'running' } })]],
    [
      'error',
      'background, exit 2',
      [launch, ...poll('BashOutput', { shellId: 'b1', status: 'completed', exitCode: 2 })],
    ],
  ])('%s, with the badge %s', (status, badge, records) => {
    const [first] = read(log([ask, call, ...records])).trace.calls;
    expect([first?.status, first?.extra?.badge, first?.durationMs]).toEqual([status, badge, 1000]);
  });

  test("an MCP server's fields are its own", () => {
    const records = [
      ask,
      assistant('m1', use('t1', 'mcp__shop__find')),
      result('t1', { toolUseResult: { success: false } }),
    ];
    expect(read(log(records)).trace.calls[0]?.status).toBe('ok');
  });
});

describe('the prompt queue', () => {
  const queue = (operation: string, more: Fields = {}): Fields => ({ type: 'queue-operation', operation, ...more });
  const typed = queue('enqueue', { content: 'also' });
  const attached = { type: 'attachment', attachment: { type: 'queued_command', prompt: 'also' } };

  test.each<[string, Fields[], string[]]>([
    ['passed on in the turn, and logged nowhere else', [typed, queue('remove')], ['also']],
    ['taken for a new turn, and logged nowhere else', [typed, queue('dequeue')], ['also']],
    ['attached afterwards', [typed, queue('remove', { content: 'also' }), attached], ['also']],
    ['attached beforehand', [typed, attached, queue('remove')], ['also']],
    ['logged in other words', [typed, queue('dequeue'), user('also, in full')], ['also, in full']],
    ['behind another', [queue('enqueue', { content: 'later' }), typed, queue('remove', { content: 'also' })], ['also']],
    ['taken back', [typed, queue('popAll')], []],
    ['discarded', [typed, queue('remove', { reason: 'cancelled' })], []],
    ['still waiting', [typed], []],
  ])('a prompt that is %s', (_, records, shown) => {
    const { events } = read(log([ask, call, result('t1'), ...records, answer]));
    expect(events.filter(({ kind }) => kind === 'user').map((event) => event.text)).toEqual(['go', ...shown]);
    expect(events).toContainEqual(expect.objectContaining({ label: 'Queued message', text: 'also' }));
  });
});

describe('spend beside the rounds', () => {
  test("an advisor's and a compaction's tokens count once, and outside the round", () => {
    const iterations = [
      { type: 'message', input_tokens: 3, output_tokens: 10 },
      { type: 'advisor_message', model: 'claude-b', input_tokens: 500, output_tokens: 40 },
      { type: 'compaction', input_tokens: 70, output_tokens: 5 },
    ];
    const line = assistant('m1', text('a'), { usage: { input_tokens: 3, output_tokens: 10, iterations } });
    const { summary, trace } = read(log([ask, line, line]));
    expect(summary).toMatchObject({ models: ['claude-a', 'claude-b'], usage: { inputTokens: 573, outputTokens: 55 } });
    expect(trace.rounds[0]?.usage?.inputTokens).toBe(3);
  });

  const cost = (totalCostUSD: number, outputTokens = 100, more: Fields = {}): Fields => ({
    type: 'cost-state',
    totalCostUSD,
    modelUsage: { 'claude-a': { outputTokens } },
    ...more,
  });
  test.each<[string, Fields[], number | null, boolean]>([
    ['as saved', [cost(0.5)], 0.5, false],
    ['carried into a resumed session', [cost(0.5), cost(0.75, 200)], 0.75, false],
    ['started again by one', [cost(0.5), cost(0.25, 50)], 0.75, false],
    ['with a response after it', [cost(0.5), ask, assistant('m3', text('more'))], 0.5, true],
    ['for fewer tokens than are logged', [cost(0.5, 5)], 0.5, true],
    ['guessed', [cost(0.5, 100, { hasUnknownModelCost: true })], null, false],
  ])('the cost %s', (_, records, costUsd, usageIsLowerBound) => {
    expect(read(log([...turn, ...records])).summary).toMatchObject({ usage: { costUsd }, usageIsLowerBound });
  });
});

test.each<[Fields, Fields]>([
  [{ trigger: 'auto' }, { durationMs: 1000, basis: 'elapsed' }],
  [{ trigger: 'manual' }, { durationMs: null }],
  [
    { trigger: 'manual', durationMs: 400 },
    { durationMs: 400, basis: 'measured' },
  ],
])('a compaction with %j takes %j', (compactMetadata, timing) => {
  expect(read(log([...turn, { ...boundary, compactMetadata }])).trace.events.at(-1)).toMatchObject(timing);
});

test("iFlow's lines that repeat a call under a new id are one response, and its zeros are no counts", () => {
  const line = (id: string, ...content: Fields[]): Fields =>
    assistant(id, use('t1'), { model: 'other', content, usage: { input_tokens: 0, output_tokens: 0 } });
  const { summary, problems } = read(
    log([ask, line('a', use('t1')), line('b', use('t1'), use('t2')), line('c', use('t2')), result('t1'), result('t2')]),
  );
  expect(summary).toMatchObject({ rounds: 1, toolCalls: 2, usage: { outputTokens: null } });
  expect(problems).toEqual([]);
});

test.each([
  ['api-request-blob', 'exact'],
  ['voice-turn', 'partial'],
])('a record of the type %s that holds a message leaves the reading %s', (type, reading) => {
  expect(read(log([...turn, { ...ask, type }])).summary.reading).toBe(reading);
});

test('a call with a random id that the next response repeats is one call', () => {
  const id = 'call_0123456789abcdef';
  const line = (response: string): Fields => assistant(response, use(id), { model: 'other' });
  expect(read(log([ask, line('a'), result(id), line('b'), answer]))).toMatchObject({
    summary: { toolCalls: 1 },
    problems: [],
  });
});
