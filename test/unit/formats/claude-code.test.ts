import { describe, expect, test } from 'vitest';
import { readableOf } from '../../../src/core/model/content';
import { readBody } from '../../../src/core/model/body';
import { roundFigures } from '../../../src/core/views/words';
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
    expect(trace.usageIsLowerBound).toBe(false);
    expect(trace.rounds[0]).toMatchObject({ durationMs: 4000, basis: 'elapsed' });
  });

  test('a response that never gets a stop reason makes its count and the total a lower bound', () => {
    const { trace } = read(
      log([ask, assistant('m1', text('a'), usage(1)), ask, assistant('m2', text('b'), usage(7, 'end_turn'))]),
    );
    expect(trace.usageIsLowerBound).toBe(true);
    expect(trace.rounds.map((round) => roundFigures(round).at(-1))).toEqual(['≥ 1 token out', '7 tokens out']);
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
    const { calls, waitingMs } = read(log([...turn, ask, ...timed])).trace;
    expect(calls).toMatchObject([
      { durationMs: 1000, basis: 'elapsed' },
      { durationMs: 40, basis: 'measured' },
    ]);
    expect(waitingMs).toBe(1000);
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
    ['a logged retry', [ask, { type: 'system', subtype: 'api_error', retryAttempt: 1, maxRetries: 10 }, answer]],
  ])('none on %s', (_, records) => {
    expect(read(log(records)).problems).toEqual([]);
  });

  test.each<[string, string, Fields[]]>([
    ['unanswered-call', '"t1"', [ask, call, ask, answer]],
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
