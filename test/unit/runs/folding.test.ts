import { basename, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { collectRuns, type Folded } from '../../../src/core';
import { groupRuns, TORN } from '../../../src/core/runs/table/groups';
import { assistant, log, result, text, use, user } from '../../support/claude-records';
import { folderOf, sessionOf, trialOf, type Turn } from '../../support/many-runs';
import { conversation } from '../../support/runs';
import { jsonLines, sampleText } from '../../support/traces';

const FIRST: Turn = { name: 'first', at: 0, error: 'No such file' };
const SECOND: Turn = { name: 'second', at: 100 };
const THIRD: Turn = { name: 'third', at: 200 };

function runsOf(files: Parameters<typeof folderOf>[0]): Promise<Folded> {
  return collectRuns([folderOf(files)]);
}

/** Each row's file, followed by its copies. */
async function foldsOf(files: Parameters<typeof folderOf>[0]): Promise<string[][]> {
  return (await runsOf(files)).rows.map(({ path, copies }) => [path, ...copies].map((each) => basename(each)));
}

test('copies and earlier checkpoints are folded under the fullest file, however they were saved', async () => {
  const whole = sessionOf(FIRST, SECOND);
  const folds = await foldsOf({
    'a-early.jsonl': sessionOf(FIRST),
    'b-cut.jsonl': whole.slice(0, -200),
    'c.jsonl': whole,
    'c copy.jsonl': `\ufeff${whole.replaceAll('\n', '\r\n')}`,
    'other.jsonl': sessionOf(THIRD),
  });
  expect(folds).toEqual([['c.jsonl', 'a-early.jsonl', 'b-cut.jsonl', 'c copy.jsonl'], ['other.jsonl']]);
});

test('a checkpoint whose last call had no result yet is folded', async () => {
  const timestamp = (second: number): object => ({ timestamp: `2026-01-05T00:00:0${second}.250Z` });
  const records = [user('Go.'), assistant('m1', use('c1')), result('c1'), assistant('m2', use('c2')), result('c2')].map(
    (record, index) => ({ ...record, ...timestamp(index) }),
  );
  expect(await foldsOf({ 'a.jsonl': log(records.slice(0, 4)), 'b.jsonl': log(records) })).toEqual([
    ['b.jsonl', 'a.jsonl'],
  ]);
});

test('history that a fork repeats is paid for once, by the session that ended first', async () => {
  const { rows } = await runsOf({ 'a-fork.jsonl': sessionOf(FIRST, THIRD), 'b.jsonl': sessionOf(FIRST, SECOND) });
  const [fork, origin] = rows;
  expect(origin).toMatchObject({ rounds: 4, toolCalls: 2, failedCalls: 1, continues: null });
  expect(fork).toMatchObject({
    rounds: 2,
    toolCalls: 1,
    failedCalls: 0,
    failures: [],
    tools: [{ name: 'Bash', calls: 1, failed: 0 }],
    usage: { inputTokens: 2000, outputTokens: 200 },
    durationMs: 3000,
    startedAt: '2026-01-05T00:03:20.123Z',
    continues: { path: origin?.path, steps: 2 },
  });
  expect(fork?.cost.usd).toBeCloseTo(2 * (1000 * 3e-6 + 100 * 15e-6), 9);
  expect(fork?.key).not.toBe(origin?.key);
});

test('a session that resumes from the middle of another repeats only that part', async () => {
  const { rows } = await runsOf({ 'a.jsonl': sessionOf(FIRST, SECOND), 'b.jsonl': sessionOf(SECOND, THIRD) });
  expect(rows.map(({ rounds }) => rounds)).toEqual([4, 2]);
});

test('a checkpoint is folded wherever it was cut, even before its first answer', async () => {
  const lines = sessionOf(FIRST, SECOND).split(/(?<=\n)/);
  const cuts = lines.map((_, index) => [`${index}.jsonl`, lines.slice(0, index + 1).join('')] as const);
  const { rows } = await runsOf(Object.fromEntries(cuts));
  expect(rows).toMatchObject([{ rounds: 4, copies: { length: lines.length - 1 } }]);
});

test('a session that resumes in the middle of a turn repeats only that part', async () => {
  const resumed = sessionOf(SECOND, THIRD).replace(/^.*\n/, '');
  const { rows } = await runsOf({ 'a.jsonl': sessionOf(FIRST, SECOND), 'b.jsonl': resumed });
  expect(rows.map(({ rounds }) => rounds)).toEqual([4, 2]);
});

test('sessions that a script gave the same ids and times, but other prompts, stay apart', async () => {
  const { rows } = await runsOf({ 'a.jsonl': sessionOf(FIRST), 'b.jsonl': sessionOf({ ...FIRST, prompt: 'Other.' }) });
  expect(rows.map(({ rounds, copies }) => [rounds, copies])).toEqual(Array(2).fill([2, []]));
});

test('two answers to one history are two runs', async () => {
  const call = { id: 'call_abcdefghijklmnopqrst', type: 'function', function: { name: 'ls', arguments: '{}' } };
  const endingIn = (content: string): object => [
    { role: 'user', content: 'Look.' },
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: call.id, content: 'a.txt' },
    { role: 'assistant', content },
  ];
  const { rows } = await runsOf({ 'a.json': endingIn('One file.'), 'b.json': endingIn('There is a.txt.') });
  expect(rows.map(({ toolCalls }) => toolCalls)).toEqual([1, 0]);
});

test('with no ids and no clock, a file that another only appends to is a checkpoint', async () => {
  const row = (content: string): object => ({
    messages: [
      { role: 'user', content },
      { role: 'assistant', content: 'Hello' },
    ],
  });
  const folds = await foldsOf({
    'early.jsonl': jsonLines(['a', 'b'].map(row)),
    'late.jsonl': jsonLines(['a', 'b', 'c'].map(row)),
    'other.jsonl': jsonLines(['a', 'z'].map(row)),
  });
  const both = ['late.jsonl', 'early.jsonl'];
  expect(folds).toEqual([both, both, ['late.jsonl'], ['other.jsonl'], ['other.jsonl']]);
});

test('trials with scripted ids stay apart, whatever little they differ in', async () => {
  const { rows } = await runsOf({
    'a.json': trialOf({ rounds: [100, 200], costUsd: 1 }),
    'other-cost.json': trialOf({ rounds: [100, 200], costUsd: 2 }),
    'other-output.json': trialOf({ rounds: [100, 200], costUsd: 1, output: 'no' }),
    'other-time.json': trialOf({ rounds: [100, 201], costUsd: 1 }),
    'ended-sooner.json': trialOf({ rounds: [100], costUsd: 1 }),
    'slower-start.json': trialOf({ rounds: [101], costUsd: 1, status: 'running' }),
    'chat.json': conversation({}),
    'chat-again.json': { ...conversation({}), metadata: { user_id: 'second trial' } },
    'chat-longer.json': conversation({}, {}),
  });
  expect(rows.map(({ copies, continues }) => [copies, continues])).toEqual(Array(9).fill([[], null]));
  expect(new Set(rows.map(({ key }) => key)).size).toBe(9);
});

test('with scripted ids, a copy is known by its text and a checkpoint by its timings', async () => {
  const done = trialOf({ rounds: [100, 200] });
  const folds = await foldsOf({
    'a.json': done,
    'a.live.json': trialOf({ rounds: [100], status: 'running' }),
    'a.min.json': JSON.stringify(done),
  });
  expect(folds).toEqual([['a.json', 'a.live.json', 'a.min.json']]);
});

test('equal rows of one dataset are separate runs, and those of its copy are not', async () => {
  const dataset = jsonLines(
    Array(3).fill({
      messages: [
        { role: 'user', content: 'Hi' },
        { role: 'assistant', content: 'Hello' },
      ],
    }),
  );
  expect(await foldsOf({ 'a.jsonl': dataset, 'b.jsonl': dataset })).toEqual(Array(3).fill(['a.jsonl', 'b.jsonl']));
});

test('one run in two formats is one row', async () => {
  const id = 'toolu_first000000000000000';
  const request = {
    model: 'claude-sonnet-4-5',
    max_tokens: 100,
    messages: [
      { role: 'user', content: 'Do first.' },
      { role: 'assistant', content: [use(id)] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: 'done' }] },
    ],
  };
  expect(await foldsOf({ 'a.json': request, 'b.jsonl': sessionOf(FIRST) })).toEqual([['b.jsonl', 'a.json']]);
});

test("the two files of a Cline task are one row, and another task's are another", async () => {
  const [history, view] = [sampleText('formats/cline.json'), sampleText('formats/cline-ui.json')];
  const { rows } = await runsOf({
    'one/api_conversation_history.json': history,
    'one/ui_messages.json': view,
    'two/ui_messages.json': view.replace(/"ts": ?1/g, '"ts": 2'),
  });
  expect(rows.map(({ copies }) => copies.length)).toEqual([1, 0]);
});

test.each(['a.jsonl', 'z.jsonl'])("a sub-agent's file counts only within its session %s", async (name) => {
  const folder = folderOf({
    [name]: log([
      user('Go.'),
      assistant('m1', use('c1', 'Task', { prompt: 'Look.' })),
      result('c1', { toolUseResult: { agentId: 'x1' } }),
    ]),
    'agent-x1.jsonl': log(
      [user('Look.'), assistant('m2', use('c2')), result('c2'), assistant('m3', text('Seen.'))].map((record) => ({
        ...record,
        isSidechain: true,
      })),
      'x',
    ),
  });
  for (const paths of [[folder], [join(folder, 'agent-x1.jsonl'), join(folder, name)]])
    expect((await collectRuns(paths)).rows).toMatchObject([{ path: join(folder, name), toolCalls: 2, subAgents: 1 }]);
});

test("a copy of a sub-agent's log is folded under the session that started it", async () => {
  const agent = sessionOf(SECOND).replaceAll('"sessionId"', '"isSidechain":true,"sessionId"');
  const session = sessionOf({ ...FIRST, tool: ['Task', { prompt: 'Do second.' }], error: undefined }).replace(
    '"uuid":"first-2"',
    '"toolUseResult":{"agentId":"x1"},"uuid":"first-2"',
  );
  const { rows } = await runsOf({ 's.jsonl': session, 'agent-x1.jsonl': agent, 'kept/helper.jsonl': agent });
  expect(rows).toMatchObject([{ rounds: 4, subAgents: 1, copies: [expect.stringContaining('helper.jsonl')] }]);
});

test('a key stays the same when its file is moved or grows', async () => {
  const [before, after] = await Promise.all([
    runsOf({ 'a.jsonl': sessionOf(FIRST) }),
    runsOf({ 'old/b.jsonl': sessionOf(FIRST, SECOND) }),
  ]);
  expect(before.rows[0]?.key).toMatch(/^[\da-f]{20}$/);
  expect(after.rows[0]?.key).toBe(before.rows[0]?.key);
});

test('what is left of a trace is listed with the reason, and a torn run is grouped apart', async () => {
  const folder = folderOf({
    'empty.jsonl': '',
    'broken.json': '{"a": [1, 2,, }',
    'package.json': { name: 'shop' },
    'notes.md': '# Notes',
    'torn.jsonl': sessionOf(FIRST, SECOND).replace('"Did first."', '"Did'),
    'whole.jsonl': sessionOf(THIRD),
  });
  const { rows, skipped, otherFiles } = await collectRuns([folder]);
  expect(skipped.map(({ path, reason }) => `${relative(folder, path)}: ${reason}`)).toEqual([
    expect.stringMatching(/^broken.json: .* broken at line 1/),
    expect.stringMatching(/^empty.jsonl: .* empty/),
  ]);
  expect(otherFiles).toEqual([join(folder, 'package.json')]);
  expect(groupRuns(rows, 'model').map(({ id, rows: own }) => [id, own.length])).toEqual([
    ['claude-sonnet-4-5', 1],
    [TORN, 1],
  ]);
});
