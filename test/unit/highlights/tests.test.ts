import { describe, expect, test } from 'vitest';
import { testReportIn } from '../../../src/core/analysis/shell/test-reports';
import { edits, fails, overviewAfter, runs, said } from '../../support/highlights';
import type { Step } from '../../support/runs';

const RED = '2 failed, 5 passed in 0.31s';
const GREEN = '7 passed in 0.30s';

test.each<[output: string, hasFailed: boolean, words: string | null]>([
  ['3 doctests, 40 tests, 11 failures', true, '11 failures'],
  ['3 doctests, 40 tests, 0 failures', false, '40 tests, 0 failures'],
  ['9 runs, 20 assertions, 0 failures, 1 errors, 0 skips', true, '1 errors'],
  [`\x1b[31m==== ${RED} ====\x1b[0m`, true, '2 failed'],
  ['== 7 passed, 1 xfailed, 2 warnings in 1s ==\r\n', false, '7 passed'],
  ['Test Suites: 1 failed, 1 total\nTests:       3 failed, 1 passed, 4 total', true, '3 failed'],
  [' Test Files  2 passed (2)\n      Tests  12 passed (12)', false, '12 passed'],
  ['  4 passing (9ms)\n  1 failing', true, '1 failing'],
  ['test result: FAILED. 1 passed; 2 failed; 0 ignored', true, '2 failed'],
  ['test result: ok. 4 passed; 0 failed\ntest result: ok. 2 passed; 0 failed', false, null],
  ['[INFO] Tests run: 5, Failures: 0, Errors: 0, Skipped: 1', false, 'Tests run: 5'],
  ['Failed!  - Failed:     1, Passed:     4', true, 'Failed:     1'],
  ['# pass 3\n# fail 0', false, 'pass 3'],
  ['# pass 3\n# fail 2', true, 'fail 2'],
  ['Ran 3 tests in 0.001s\n\nFAILED (failures=1)', true, 'failures=1'],
  ['Ran 3 tests in 0.001s\n\nOK (expected failures=1)', false, null],
  ['ok  \texample/a\t0.1s\nFAIL\texample/b\t0.2s', true, null],
])('the summary %j', (output, hasFailed, words) => {
  expect(testReportIn(output)).toEqual({ hasFailed, words });
});

test.each(['OK', '[warn] 3 failures while retrying', 'notes.md:4:2 failed in 1s', '✓ reports 2 failed', '2 errors'])(
  '%j is no summary',
  (output) => expect(testReportIn(output)).toBeNull(),
);

test.each([
  ['CI=1 timeout 60 npx vitest run', true],
  ['uv run python -m pytest -q', true],
  ['npm run test:unit', true],
  ['./gradlew :app:test', true],
  ['python tests/test_split.py', true],
  ['pip install pytest; pytest --version', false],
  ['test -f a && npm run build', false],
  ['cat test_split.py', false],
])('whether %s runs tests', async (command, isTest) => {
  expect((await overviewAfter(runs(command))).lastTest?.outcome).toBe(isTest ? 'unknown' : undefined);
});

describe('hidden-failure', () => {
  test.each<[Step[], string]>([
    [[runs('pytest 2>&1 | tail -3', RED)], '"2 failed": pytest | tail'],
    [[runs('./check.sh || true', RED), runs('pytest; true', RED)], '"2 failed": ./check.sh, and 1 more such call'],
    [[runs('jq . a.json | head', 'bash: line 1: jq: command not found')], 'that the command "jq" was not found'],
    [[runs('jq . a.json; ls', '/bin/sh: 1: jq: not found')], 'that the command "jq" was not found'],
    [[runs('jq . a.json; ls', '(eval):1: command not found: jq')], 'that the command "jq" was not found'],
  ])('fires on %j', async (steps, text) => {
    expect(await said('hidden-failure', steps)).toEqual([`A call counts as ok, but its output says ${text}`]);
  });

  test.each<Step>([
    fails(runs('pytest', RED)),
    runs('pytest | tail', GREEN),
    runs('cat ci.log | tail', `${RED}\nbash: jq: command not found`),
    runs('./setup.sh; cat ci.log', RED),
    runs('git stash && pytest | tail; git stash pop', RED),
    runs('node --version; go version', 'bash: go: command not found'),
    runs('python a.py || python3 a.py', 'bash: python: command not found'),
    { name: 'Read', input: { file_path: 'ci.log' }, output: RED },
  ])('is quiet on %j', async (step) => {
    expect(await said('hidden-failure', [step])).toEqual([]);
  });
});

describe('untested-change', () => {
  const passes = runs('pytest', GREEN);

  test.each<[Step[], string]>([
    [[passes, edits('src/a.py'), edits('./src/a.py')], 'a.py changed after the last test run'],
    [[passes, edits('a.py'), edits('b.py'), edits('c.md')], '2 code files changed after the last test run'],
    [[passes, fails(runs('pytest -x', RED))], 'The last test run failed ("2 failed"): pytest -x'],
    [[fails('cd app && pytest'), edits('a.py')], 'The last test run failed, and a.py changed after it'],
  ])('fires on %j', async (steps, text) => {
    expect(await said('untested-change', steps)).toEqual([text]);
  });

  test.each<[string, Step[]]>([
    ['a run without tests', [edits('a.py')]],
    ['a change that was tested', [fails('pytest'), edits('a.py'), passes]],
    ['documents and scratch files', [passes, edits('README.md'), edits('/tmp/try.py')]],
    ['an edit that failed', [passes, fails(edits('a.py'))]],
    ['a failure of the command after the tests', [fails(runs('pytest && git push', GREEN))]],
    ['a script that may have tested', [passes, edits('a.py'), runs('make check')]],
    ['a tool that may have tested', [passes, edits('a.py'), { name: 'runTests', input: {} }]],
  ])('is quiet on %s', async (_, steps) => {
    expect(await said('untested-change', steps)).toEqual([]);
  });
});
