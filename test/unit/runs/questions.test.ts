import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { collectRuns, joinScores, readScores, type RunSettings } from '../../../src/core';
import { failureMessage, patternOf } from '../../../src/core/runs/failure-message';
import { failureGroups, toolTotals } from '../../../src/core/runs/table/failures';
import { spreadOf } from '../../../src/core/runs/table/figures';
import { filterRuns, parseSince, type RunFilter } from '../../../src/core/runs/table/filter';
import { groupRuns } from '../../../src/core/runs/table/groups';
import { sortRuns } from '../../../src/core/runs/table/sort';
import { folderOf, sessionOf, trialOf } from '../../support/many-runs';
import { readPath } from '../../support/traces';
import { eventAt } from '../../../src/core/views/source';

const write = (file_path: string): [string, Record<string, string>] => ['Write', { file_path, content: 'x' }];

const SESSIONS = {
  'edit.jsonl': sessionOf({ name: 'edit', at: 0, tool: write('/srv/shop/src/cart.ts') }),
  'relative.jsonl': sessionOf({ name: 'relative', at: 0, tool: write('README.md') }),
  'refused.jsonl': sessionOf({ name: 'refused', at: 0, tool: write('/srv/shop/src/cart.ts'), error: 'Read it first.' }),
  'read.jsonl': sessionOf({
    name: 'read',
    at: 0,
    tool: ['Read', { file_path: '/srv/shop/src/cart.ts' }],
    prompt: 'Never git push.',
  }),
  'push.jsonl': sessionOf({
    name: 'push',
    at: 86_400,
    tool: ['Bash', { command: 'cd shop\ngit push -f' }],
    model: 'GPT-5',
  }),
};

test.each<[RunFilter & RunSettings, string[]]>([
  [{ changed: 'src/cart.ts' }, ['edit']],
  [{ changed: '/srv/shop/src' }, ['edit']],
  [{ changed: '.\\src\\cart.ts' }, ['edit']],
  [{ changed: 'art.ts' }, []],
  [{ changed: '/srv/shop/README.md' }, ['relative']],
  [{ changed: '/srv/other/README.md' }, []],
  [{ ran: '^git push' }, ['push']],
  [{ text: 'GIT PUSH' }, ['push', 'read']],
  [{ ran: 'push', text: 'never' }, []],
  [{ model: 'gpt' }, ['push']],
  [{ status: 'failed' }, []],
  [{ sinceMs: Date.UTC(2026, 0, 5, 12) }, ['push']],
])('%o finds %o', async (question, names) => {
  const { rows } = await collectRuns([folderOf(SESSIONS)], question);
  expect(filterRuns(rows, question).map(({ path }) => basename(path, '.jsonl'))).toEqual(names);
});

test('an age counts back from now, and anything but an age or a date is refused', () => {
  expect(parseSince('2d', 200_000_000)).toBe(27_200_000);
  expect(parseSince('2026-01-05T10:00Z', 0)).toBe(Date.UTC(2026, 0, 5, 10));
  expect(['7', 'yesterday', '2026-13-45'].map((text) => parseSince(text, 0))).toEqual([null, null, null]);
});

test('an unknown figure is left out of the spread, and sorts last either way', async () => {
  const costs = [4, undefined, 1, 10, 2];
  const trials = costs.map((costUsd, index): [string, object] => [
    `${index}.json`,
    trialOf({ rounds: [index + 1], costUsd }),
  ]);
  const { rows } = await collectRuns([folderOf(Object.fromEntries(trials))]);
  expect(spreadOf(rows, 'cost')).toMatchObject({
    known: 4,
    total: 17,
    min: 1,
    low: 1.75,
    median: 3,
    high: 5.5,
    max: 10,
  });
  expect(spreadOf(rows, 'score')).toBeNull();
  expect(sortRuns(rows, 'cost').map(({ cost }) => cost.usd)).toEqual([10, 4, 2, 1, null]);
  expect(sortRuns(rows, 'cost', 'reversed').map(({ cost }) => cost.usd)).toEqual([1, 2, 4, 10, null]);
});

test('tasks are told apart by their whole prompt', async () => {
  const session = (name: string, end: string): string =>
    sessionOf({ name, at: 0, prompt: 'Fix this. '.repeat(100) + end });
  const { rows } = await collectRuns([
    folderOf({ 'a.jsonl': session('a', 'A'), 'b.jsonl': session('b', 'A'), 'c.jsonl': session('c', 'B') }),
  ]);
  expect(groupRuns(rows, 'task').map((group) => group.rows.length)).toEqual([2, 1]);
});

test('failures are grouped by tool and message, and each leads to its call', async () => {
  const missing = (path: string): string => `Exit code 1\ncat: ${path}: No such file or directory`;
  const folder = folderOf({
    'a.jsonl': sessionOf({ name: 'a', at: 0 }, { name: 'b', at: 10, error: missing('/etc/a.conf') }),
    'b.jsonl': sessionOf({ name: 'c', at: 0, error: missing('notes.txt') }, { name: 'd', at: 10, error: 'Timed out' }),
  });
  const { rows } = await collectRuns([folder]);
  expect(toolTotals(rows)).toEqual([{ name: 'Bash', calls: 4, failed: 3, runs: 2 }]);
  const groups = failureGroups(rows);
  expect(groups.map(({ pattern, runs }) => [pattern, runs])).toEqual([
    ['cat: <path>: No such file or directory', 2],
    ['Timed out', 1],
  ]);
  for (const { row, failure } of groups.flatMap(({ events }) => events)) {
    const { trace } = readPath(row.path);
    expect(trace.events[eventAt(trace, failure)?.id ?? -1]).toMatchObject({ kind: 'call', status: 'error' });
  }
});

test.each<[unknown, string]>([
  ['<tool_use_error>File has not been read yet.</tool_use_error>', 'File has not been read yet.'],
  ['Exit code 2\ncompiling\nlinking', 'Exit code <n>'],
  [
    'Traceback (most recent call last):\n  raise KeyError(key)\nKeyError: 17\nDuring handling\nValueError: bad 3.5',
    'ValueError: bad <n>',
  ],
  [
    "Wall time: 1 s\nProcess exited with code 1\nOutput:\nsrc/a.ts(3,7): error TS2305: No member 'x'.",
    "<path>(<n>): error TS2305: No member 'x'.",
  ],
  ['{"error": {"message": "No seats on HAT229 at https://air.example/f?id=3"}}', 'No seats on HAT<n> at <url>'],
  [
    [{ type: 'text', text: 'Cannot open C:\\work\\a.txt. Job 3f2a9c1d7b failed' }],
    'Cannot open <path>. Job <id> failed',
  ],
  ['`old_str` `a = b + 1` is not in sqlite3', '`old_str` <code> is not in sqlite3'],
  ['Not replaced: `if (a)\n  b();` is not in a.c', 'Not replaced: <code> is not in <path>'],
])('the failure %j reads %j', (output, pattern) => {
  expect(patternOf(failureMessage(output))).toBe(pattern);
});

test('scores are joined by path or id, and a key that fits no run or several is told', async () => {
  const trial = (ms: number): object => trialOf({ rounds: [ms] });
  const row = (id: string): string =>
    `${JSON.stringify({
      id,
      conversations: [
        { from: 'human', value: id },
        { from: 'gpt', value: 'Yes' },
      ],
    })}\n`;
  const folder = folderOf({
    'new/a.json': trial(1),
    'new/b.json': trial(2),
    'old/a.json': trial(3),
    'set.jsonl': row('q1') + row('q2'),
    'scores.json': {
      'new/a.json': 0.5,
      b: true,
      'a.json': 1,
      q1: 0,
      'set.jsonl#q2': '0.25',
      'gone.json': 1,
      'old/a.json': null,
    },
  });
  const { rows } = await collectRuns([folder]);
  const { scores, unmatched, ambiguous } = joinScores(rows, readScores(join(folder, 'scores.json')));
  expect(rows.map((each) => scores.get(each))).toEqual([0, 0.25, 0.5, 1, undefined]);
  expect([unmatched, ambiguous]).toEqual([['gone.json'], ['a.json']]);
});
