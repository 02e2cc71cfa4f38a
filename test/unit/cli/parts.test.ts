import { expect, test } from 'vitest';
import { assistant, log, text, user } from '../../support/claude-records';
import { cli } from '../../support/cli';
import { failingCommit } from '../../support/failing-commit';

const show = (...flags: string[]): string => cli(['show', '-', ...flags], failingCommit()).stdout;
const linesIn = (shown: string): string[] => [...shown.matchAll(/^\[line (\d+)\] (?!──)/gm)].map(([, line]) => line!);

test('--at shows the events around a line, and says what is left out', () => {
  const shown = show('--at', '6', '--around', '1');
  expect(linesIn(shown)).toEqual(['4', '6', '8']);
  expect(shown).toMatch(/^\[2 earlier events left out, up to line 2\]/);
  expect(shown).toMatch(/\[1 later event left out, from line 10\]\n$/);
});

test("a result's line leads to its call", () => {
  expect(linesIn(show('--at', '9', '--around', '0'))).toEqual(['8']);
});

test('--tail shows the last events', () => {
  expect(linesIn(show('--tail', '2'))).toEqual(['8', '10']);
});

test.each([300, 1000, 6000])('--max-chars %i is kept, with both ends of the event that was asked for', (limit) => {
  const shown = show('--at', '4', '--max-chars', String(limit));
  expect(shown.length).toBeLessThanOrEqual(limit);
  expect(shown).toMatch(/\[line 4\] Bash[^]*characters left out[^]*an unused import/);
});

test('--max-chars alone starts at the start', () => {
  expect(linesIn(show('--max-chars', '1500'))).toEqual(['1', '2', '4']);
});

test('in a file that is one line, the column tells the events apart', () => {
  const messages = ['First', 'Second', 'Third'].flatMap((word) => [
    { role: 'user', content: `${word} question${'.'.repeat(3000)}` },
    { role: 'assistant', content: `${word} answer` },
  ]);
  const body = JSON.stringify({ model: 'gpt-5', messages });
  const [, place] = /\[line (1:\d+)\] Assistant\n {2}Second answer/.exec(
    cli(['show', '-', '--tail', '9'], body).stdout,
  )!;
  const shown = cli(['show', '-', '--at', place!, '--around', '0'], body).stdout;
  expect(shown.match(/\w+ (?:answer|question)/g)).toEqual(['Second answer']);
});

test('a folded note that is asked for is shown', () => {
  const records = log([
    user('Hello.'),
    { type: 'ai-title', aiTitle: 'A' },
    { type: 'tag' },
    assistant('m', text('Hi.')),
  ]);
  expect(cli(['show', '-', '--at', '3', '--around', '0'], records).stdout).toContain('[line 3] (Tag)');
});

test.each([
  [['--at', '11'], 'There is no line 11: the file has 10.'],
  [['--at', '0'], 'at least 1'],
  [['--around', '2'], '--around needs --at.'],
  [['--at', '2', '--tail', '2'], 'cannot be used with'],
])('%j is refused', (flags, cause) => {
  const { status, stdout, stderr } = cli(['show', '-', ...flags], failingCommit());
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(cause);
});

test('calls --full adds the arguments and the result', () => {
  const calls = (...flags: string[]): object[] =>
    JSON.parse(cli(['calls', '-', '--json', ...flags], failingCommit()).stdout) as object[];
  expect(calls('--full')[3]).toEqual({
    ...calls()[3],
    input: { command: 'git commit --no-verify -m "Force it"' },
    output: '1 file changed',
  });
  expect(calls()[3]).not.toHaveProperty('input');
});
