import { expect, test } from 'vitest';
import { cli } from '../../support/cli';
import { conversation, textOf } from '../../support/runs';
import { sampleText, scratchFile } from '../../support/traces';

const [HEALTHY, BROKEN] = ['samples/healthy-run.json', 'samples/broken-run.json'];
const json = (...args: string[]): unknown => JSON.parse(cli([...args, '--json']).stdout);

test('the JSON holds both summaries and points at the first call that differs', () => {
  expect(json('diff', HEALTHY, BROKEN)).toMatchObject({
    a: json('summary', HEALTHY),
    b: json('summary', BROKEN),
    firstDivergence: { a: 2, b: 2 },
    counts: { same: 7, changed: 1 },
  });
  expect(json('diff', HEALTHY, HEALTHY)).toMatchObject({ firstDivergence: null });
});

test('the text shows totals and diffs, and no control sequence of the trace', () => {
  const a = scratchFile(textOf(conversation({ input: { command: 'ls' } })));
  const b = textOf(
    conversation({ input: { command: 'ls -a', '\x1b[2Jkey': '\x9b1m' }, output: '\x1b]0;title\x07x\u202e' }),
  );
  const { status, stdout } = cli(['diff', a, '-'], b);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Cost +not recorded +not recorded$/m);
  expect(stdout).toContain('First divergence at call 1: Bash differs in arguments and result.');
  expect(stdout).toMatch(/- ls\n +\+ ls -a\n/);
  expect(['\x1b', '\x9b', '\x07', '\u202e'].filter((control) => stdout.includes(control))).toEqual([]);
  expect(cli(['diff', a, '-', '--brief'], b).stdout).not.toContain('+ ls -a');
});

test.each([
  [HEALTHY, 'package.json'],
  ['package.json', HEALTHY],
])('diff %s %s names the side that is no trace', (a, b) => {
  const { status, stdout, stderr } = cli(['diff', a, b]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^agent-trace: package.json: This file is not an agent trace.*\n$/);
});

test('a damaged run is compared as far as it goes, with a warning', () => {
  const { status, stdout, stderr } = cli(['diff', HEALTHY, '-'], sampleText('claude-code-session.jsonl').slice(0, -40));
  expect(status).toBe(0);
  expect(stdout).toContain('First divergence');
  expect(stderr).toContain('damaged');
});

test('standard input can be only one side', () => {
  expect(cli(['diff', '-', '-'], '')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Only one') as string,
  });
});
