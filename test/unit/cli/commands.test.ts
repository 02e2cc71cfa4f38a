import { expect, test } from 'vitest';
import { cli } from '../../support/cli';
import { sampleText } from '../../support/traces';

const HEALTHY = 'samples/healthy-run.json';
const text = sampleText('healthy-run.json');

test('summary --json', () => {
  expect(JSON.parse(cli(['summary', HEALTHY, '--json']).stdout)).toMatchObject({
    format: 'claux',
    models: ['example/coder-large'],
    status: 'completed',
    rounds: 5,
    toolCalls: 8,
    failedCalls: 1,
    usage: { outputTokens: 923, cacheWriteTokens: 0 },
  });
});

test('calls --json points at each call in the file', () => {
  const calls = JSON.parse(cli(['calls', '-', '--json'], text).stdout) as { id: string; line: number }[];
  expect(calls[2]).toMatchObject({
    id: 'call_03',
    name: 'Grep',
    status: 'ok',
    startMs: 4821,
    durationMs: 38,
    column: 9,
  });
  for (const { id, line } of calls) expect(text.split('\n')[line + 1]).toContain(id);
});

test('show prints merged, unescaped text, and no control sequence', () => {
  const { stdout } = cli(['show', '-'], text.replace('loses a cent', 'loses \\u001b[2Ja cent\\u009b'));
  expect(stdout).toContain('Reasoning · 34 fragments merged\n  A lost cent points at rounding');
  expect(stdout).toContain('loses a cent<U+009B>');
  expect(stdout).toContain('  + import { expect, test }');
});

test('a damaged trace is shown, and said to be damaged', () => {
  const { status, stdout, stderr } = cli(['show', '-'], text.slice(0, 9000));
  expect([status, stdout.includes('loses a cent')]).toEqual([0, true]);
  expect(stderr).toMatch(/^agent-trace: -:\d+:\d+: the trace is damaged/);
});

test.each([
  [['summary', 'package.json'], /package\.json: This file is not an agent trace/],
  [['calls', 'nowhere.json'], /nowhere\.json: The file does not exist/],
  [['show', 'samples'], /samples: This is a folder.*agent-trace runs/],
  [['summary', HEALTHY, '--trace', 'x'], /no trace "x"/],
  [['summary', HEALTHY, '--jsno'], /unknown option/],
  [['sumary'], /unknown command/],
])('%j exits 2 with one line', (args, cause) => {
  const { status, stdout, stderr } = cli(args);
  expect({ status, stdout, lines: stderr.trimEnd().split('\n').length }).toEqual({ status: 2, stdout: '', lines: 1 });
  expect(stderr).toMatch(cause);
});

test('profile prints the parts, picks an agent, and refuses one that is not there', () => {
  const session = 'samples/claude-code-session.jsonl';
  expect(cli(['profile', session]).stdout).toMatch(
    /^Main agent · [\d,]+ input tokens[^]*Starting context[^]*is an estimate/,
  );
  expect(JSON.parse(cli(['profile', session, '--agent', '1', '--json']).stdout)).toMatchObject({ agent: 1, rounds: 3 });
  expect(cli(['profile', session, '--agent', '9'])).toMatchObject({ status: 2, stdout: '' });
});
