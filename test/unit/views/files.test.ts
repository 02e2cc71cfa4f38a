import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitPath } from '../../../src/core/display/paths';
import { runQuery } from '../../../src/core/views';
import type { OpenedChange } from '../../../src/core/views/files';
import type { Inspection } from '../../../src/core/views/inspection';
import { assistant, type Fields, log, result, use, user } from '../../support/claude-records';
import { read } from '../../support/traces';

type Outcome = 'ok' | 'error' | 'unanswered';
type Step = [tool: string, input: Fields, outcome?: Outcome];

const write = (content: string, file_path = 'a.py'): Step => ['Write', { file_path, content }];
const edit = (old_string: string, new_string: string, outcome?: Outcome, more: Fields = {}): Step => [
  'Edit',
  { file_path: 'a.py', old_string, new_string, ...more },
  outcome,
];
const patch = (...lines: string[]): Step => [
  'apply_patch',
  { input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') },
];
const PAGE = { offset: 0, limit: 50 };

function run(...steps: Step[]): Inspection {
  const records = steps.flatMap(([tool, input, outcome = 'ok'], index) => [
    assistant(`m${index}`, use(`c${index}`, tool, input)),
    outcome === 'unanswered' ? user('go on') : result(`c${index}`, {}, { is_error: outcome === 'error' }),
  ]);
  return read(log([user('go'), ...records])).inspection;
}

function changeBy(inspection: Inspection, call: number, nth = 0): Promise<OpenedChange> {
  return runQuery(inspection, 'fileChange', { id: inspection.trace.calls.at(call)?.id, nth });
}

test('a file is shown as written, and then as edited', async () => {
  const inspection = run(write('one\ntwo\n'), edit('two', '$& 2'));
  expect(await changeBy(inspection, 0)).toMatchObject({ before: '', after: 'one\ntwo\n', extent: 'after-only' });
  expect(await changeBy(inspection, 1)).toMatchObject({ before: 'one\ntwo\n', after: 'one\n$& 2\n', extent: 'whole' });
  const { calls } = await runQuery(inspection, 'fileCalls', { file: 0, ...PAGE });
  expect(calls.map(({ verb, lines }) => [verb, lines])).toEqual([
    ['written', { added: 2, removed: null }],
    ['edited', { added: 1, removed: 1 }],
  ]);
});

test('a file on Windows is one file, however its drive and slashes are spelled', async () => {
  const inspection = run(write('one', 'C:\\shop\\a.py'), edit('one', '1', 'ok', { file_path: 'c:/shop/./a.py' }));
  expect(await changeBy(inspection, 1)).toMatchObject({ before: 'one', after: '1', extent: 'whole' });
  expect((await runQuery(inspection, 'files', PAGE)).files).toMatchObject([{ path: 'C:\\shop\\a.py', changes: 2 }]);
});

test.each(['error', 'unanswered'] as const)('an edit that is %s changes nothing', async (outcome) => {
  const inspection = run(write('one two'), edit('one', 'lost', outcome), edit('two', '2'));
  await expect(changeBy(inspection, 1)).rejects.toThrow(/no change/);
  expect(await changeBy(inspection, 2)).toMatchObject({ before: 'one two', after: 'one 2' });
  expect((await runQuery(inspection, 'files', PAGE)).files).toMatchObject([{ changes: 2, calls: 3 }]);
});

test('an edit with no recorded outcome leaves the content unknown', async () => {
  const inspection = run(write('one two'), edit('one', '1'), edit('two', '2'));
  Object.assign(inspection.trace.calls[1] ?? {}, { status: 'unknown' });
  expect(await changeBy(inspection, 1)).toMatchObject({ after: '1 two', status: 'unknown' });
  expect(await changeBy(inspection, 2)).toMatchObject({ before: 'two\n', extent: 'excerpt' });
});

test.each<[string, Step[], Partial<OpenedChange>]>([
  ['an edit of an unknown file', [edit('a', 'b')], { before: 'a\n', after: 'b\n', extent: 'excerpt' }],
  ['an edit that does not fit', [write('x'), edit('a', 'b')], { before: 'a\n', extent: 'diverged' }],
  ['an edit after one that did not fit', [write('x'), edit('a', 'b'), edit('x', 'y')], { extent: 'excerpt' }],
  ['an ambiguous edit', [write('a a'), edit('a', 'b')], { extent: 'diverged' }],
  ['replacing all', [write('a a'), edit('a', 'b', 'ok', { replace_all: true })], { after: 'b b' }],
  ['an edit that creates', [edit('', 'new')], { before: '', after: 'new', extent: 'whole' }],
  ['a second write, by another spelling', [write('a'), write('b', './a.py')], { before: 'a', extent: 'whole' }],
  ['an added file', [patch('*** Add File: b', '+x', '+y')], { before: '', after: 'x\ny\n', extent: 'whole' }],
  ['a deleted file', [write('x\n'), patch('*** Delete File: a.py')], { before: 'x\n', after: '', verb: 'deleted' }],
  [
    'a hunk after its anchor',
    [
      write('def f():\n  pass\ndef g():\n  pass\n'),
      patch('*** Update File: a.py', '@@ def g():', '-  pass', '+  go()'),
    ],
    { after: 'def f():\n  pass\ndef g():\n  go()\n' },
  ],
  [
    'a hunk at the end, with Windows line ends',
    [write('x\r\nx\r\n'), patch('*** Update File: a.py', '@@', '-x', '+y', '*** End of File')],
    { after: 'x\r\ny\r\n' },
  ],
  [
    'a patch of a file that was moved',
    [
      write('x\ny\n'),
      patch('*** Update File: a.py', '*** Move to: b.py', '@@', '-x', '+1'),
      patch('*** Update File: b.py', '-y', '+2'),
    ],
    { path: 'b.py', before: '1\ny\n', after: '1\n2\n' },
  ],
  [
    'two hunks on an unknown file',
    [patch('*** Update File: a.py', '@@', ' k', '-a', '+b', '@@', '-c')],
    { before: 'k\na\n⋯\nc\n', after: 'k\nb\n⋯\n', extent: 'excerpt' },
  ],
  [
    "git's diff",
    [write('x\n'), ['patch', { patch: 'diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1,9 +1,9 @@\n-x\n+y\n' }]],
    { path: 'a.py', after: 'y\n', extent: 'whole' },
  ],
])('%s', async (_, steps, expected) => {
  expect(await changeBy(run(...steps), -1)).toMatchObject(expected);
});

test('any unified diff leads from its first text to its second', async () => {
  const content = fc
    .array(fc.constantFrom('a\n', 'b\n', '\n', ' c\n', '-- d\n'), { maxLength: 14 })
    .map((lines) => lines.join(''));
  await fc.assert(
    fc.asyncProperty(content, content, fc.nat(3), async (before, after, context) => {
      fc.pre(before !== after);
      const inspection = run(write(before), [
        'patch',
        { patch: createPatch('a.py', before, after, '', '', { context }) },
      ]);
      expect(await changeBy(inspection, 1)).toMatchObject({ before, after, extent: 'whole' });
    }),
  );
});

test('changed paths come first, and a patch counts for each of its files', async () => {
  const inspection = run(
    ['Read', { file_path: 'seen' }],
    ['Read', { file_path: 'missing' }, 'error'],
    ['Bash', { command: 'touch untracked' }],
    patch('*** Add File: b', '+x', '*** Update File: c'),
  );
  expect(await runQuery(inspection, 'files', PAGE)).toMatchObject({
    total: 4,
    changed: 2,
    files: [
      { path: 'b' },
      { path: 'c', file: 3 },
      { path: 'seen', reads: 1 },
      { path: 'missing', reads: 0, failures: 1 },
    ],
  });
  expect((await runQuery(inspection, 'fileCalls', { file: 3, ...PAGE })).calls).toMatchObject([
    { nth: 1, extent: null },
  ]);
});

test.each([
  ['/srv/app.py', '/srv', 'app.py'],
  ['C:\\work\\a.ts', 'C:\\work', 'a.ts'],
  ['/etc', '/', 'etc'],
  ['src/lib/', 'src', 'lib/'],
  ['a', '', 'a'],
])('%s splits into its folder and name', (path, folder, name) => {
  expect(splitPath(path)).toEqual({ folder, name });
});
