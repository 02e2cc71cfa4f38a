import { expect, test } from 'vitest';
import { edits, fails, overviewAfter, runs, said } from '../../support/highlights';
import { assistant, history, result, type Step, use, user } from '../../support/runs';
import { read } from '../../support/traces';

const thrice = (step: Step | string): Step[] => [fails(step), fails(step), fails(step)];
const commits = ['git add -A && git commit -m a', 'git commit -m b', 'cd app && git commit --amend'].map(fails);

test.each<[string, Step[], string]>([
  [
    'with other work between',
    commits.flatMap((step) => [step, runs('git status'), edits('a.ts')]),
    'git commit failed 3 times in a row and has not succeeded since',
  ],
  [
    'that ends well',
    [...commits, runs('git commit -m c && git push')],
    'git commit failed 3 times in a row, then succeeded',
  ],
  ['whose end is behind a pipe', [...thrice('make'), runs('make | tail')], 'make failed 3 times in a row'],
  [
    'that another command may have caused',
    thrice('npm run build && git push'),
    'A call with git push failed 3 times in a row and has not succeeded since',
  ],
  [
    'of edits, which reading the file does not end',
    [...thrice(edits('src/a.ts')), { name: 'Read', input: { file_path: 'src/a.ts' } }],
    'Changing a.ts failed 3 times in a row and has not succeeded since',
  ],
  [
    'of edits, which another tool ends',
    [...thrice(edits('a.ts')), { name: 'Write', input: { file_path: './a.ts', content: '' } }],
    'Changing a.ts failed 3 times in a row, then succeeded',
  ],
  [
    'of any other tool',
    [1, 2, 3].map((seat) => fails({ name: 'book', input: { seat } })),
    'book failed 3 times in a row and has not succeeded since',
  ],
])('a streak %s', async (_, steps, text) => {
  expect(await said('failure-streak', steps)).toEqual([text]);
});

test.each<[string, Step[]]>([
  ['a success between', [fails('make'), fails('make'), runs('make'), fails('make')]],
  ['different commands', ['git pull', 'git push', 'git commit'].map(fails)],
  ['different inline code', ['a', 'b', 'c'].map((code) => fails(`python -c ${code}`))],
  ['different files', ['a', 'b', 'c'].map((path) => fails(edits(path)))],
  ['searches that find nothing', thrice('cd src && grep -r needle .')],
])('no streak with %s', async (_, steps) => {
  expect(await said('failure-streak', steps)).toEqual([]);
});

test('calls of one response are no streak', async () => {
  const ids = ['a', 'b', 'c'];
  const calls = assistant(...ids.map((id) => use(id, 'Bash', { command: 'make' })));
  const { inspection } = read(history(calls, user(...ids.map((id) => result(id, 'no', true)))));
  expect(await said('failure-streak', inspection)).toEqual([]);
});

test('tests that fail until they pass rank below any other streak', async () => {
  const { highlights } = await overviewAfter(
    ...thrice('pytest'),
    ...thrice('pytest'),
    runs('pytest'),
    ...thrice('make'),
    runs('make'),
  );
  expect(highlights.map(({ text, related }) => [text, related.length])).toEqual([
    ['make failed 3 times in a row, then succeeded', 2],
    ['pytest failed 6 times in a row, then succeeded', 5],
  ]);
});
