import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import type { Log } from 'sarif';
import { expect, test } from 'vitest';
import type { FileReport } from '../../../src/core';
import { sarifPieces } from '../../../src/cli/check/sarif';
import { cli, cliArguments } from '../../support/cli';
import { FAKE_KEY } from '../../support/mutations';
import { conversation, history, result, textOf, user } from '../../support/runs';
import { SAMPLES, scratchFolder } from '../../support/traces';

const healthy = textOf(conversation({}));
const orphan = (id: string): string => textOf(history(user(result(id))));

function folderOf(files: Record<string, string>): string {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

function filesOf(args: string[]): FileReport[] {
  return (JSON.parse(cli(['check', ...args, '--format', 'json']).stdout) as { files: FileReport[] }).files;
}

test('a folder gives its traces, whatever their names, and passes over the rest', () => {
  const folder = folderOf({
    'a.json': healthy,
    'deep/b': orphan('c9'),
    'package.json': '{"name":"x"}',
    'notes.md': '# Hi',
    'node_modules/c.json': healthy,
  });
  symlinkSync(folder, join(folder, 'loop'), 'junction');
  expect(filesOf([folder]).map(({ path, findings }) => [relative(folder, path), findings.length])).toEqual([
    ['a.json', 0],
    [join('deep', 'b'), 1],
  ]);
  expect(cli(['check', folder])).toMatchObject({ status: 1, stderr: '' });
});

test('a folder without traces is not said to have no problems', () => {
  const { status, stdout } = cli(['check', folderOf({ 'package.json': '{"name":"x"}' })]);
  expect([status, stdout.trim()]).toEqual([0, 'no traces were checked']);
});

test('a linked file has one entry, after the named files', () => {
  const folder = folderOf({ 'z.json': healthy });
  for (const name of ['claude-code-session', 'claude-code-session.jsonl'])
    cpSync(join(SAMPLES, name), join(folder, name), { recursive: true });
  const expected = ['claude-code-session.jsonl', 'z.json', expect.stringContaining('subagents')];
  for (const paths of [[join(folder, 'claude-code-session.jsonl'), join(folder, 'z.json')], [folder]]) {
    expect(filesOf(paths).map(({ path }) => relative(folder, path))).toEqual(expected);
  }
});

test('a named file that is no trace is refused in one line, and the others are still checked', () => {
  const folder = folderOf({ 'a.json': orphan('c9'), 'package.json': '{"name":"x"}' });
  const { status, stdout, stderr } = cli(['check', join(folder, 'package.json'), join(folder, 'a.json')]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^agent-trace: .*package\.json: This file is not an agent trace.*\n$/);
  expect(stdout).toContain('[orphan-result]');
});

test("a config's mistake is reported once, in its own file, and fails the check", () => {
  const folder = folderOf({
    'a.json': healthy,
    'b.json': healthy,
    '.agent-trace.json': '{ "invariants": [{ "max_calls": 1 }] }',
    other: '{}',
  });
  expect(filesOf([folder]).at(-1)).toMatchObject({
    format: 'config',
    findings: [{ rule: 'invalid-invariant', line: 1, column: 20 }],
  });
  expect(cli(['check', folder]).status).toBe(1);
  expect(cli(['check', folder, '--config', join(folder, 'other')]).status).toBe(0);
  expect(cli(['check', folder, '--config', join(folder, 'missing')])).toMatchObject({ status: 2, stdout: '' });
});

test('--require-verdicts fails on an invariant that applies and was not evaluated', () => {
  const check = (invariant: object, ...flags: string[]): ReturnType<typeof cli> => {
    const folder = folderOf({
      'run.json': textOf(conversation({})),
      '.agent-trace.json': textOf({ invariants: [invariant] }),
    });
    return cli(['check', folder, ...flags]);
  };
  expect(check({ max_cost_usd: 1 }).status).toBe(0);
  const { status, stderr } = check({ max_cost_usd: 1 }, '--require-verdicts');
  expect([status, stderr]).toEqual([1, expect.stringContaining('1 invariant was not evaluated')]);
  expect(check({ max_cost_usd: 1, files: 'nightly/**' }, '--require-verdicts').status).toBe(0);
  expect(check({ max_tool_calls: 9 }, '--require-verdicts').status).toBe(0);
});

test("the config's prices reach the summary, and a cost budget that asks for an estimate", () => {
  const run = {
    type: 'message',
    role: 'assistant',
    model: 'mine',
    content: [],
    stop_reason: 'end_turn',
    usage: { input_tokens: 2e6, output_tokens: 1e6 },
  };
  const invariants = [{ max_cost_usd: 6 }, { max_cost_usd: 6, estimate: true }, { max_cost_usd: 7, estimate: true }];
  const folder = folderOf({
    'run.json': textOf(run),
    '.agent-trace.json': textOf({ prices: { mine: { input: 1, output: 5 } }, invariants }),
  });
  const summary: unknown = JSON.parse(cli(['summary', join(folder, 'run.json'), '--json']).stdout);
  expect(summary).toMatchObject({ estimatedCostUsd: 7, usage: { costUsd: null }, score: null });
  const { status, stdout } = cli(['check', folder]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/not evaluated .*Add "estimate": true.*\n.*violated .*≈\$7\.00.*your prices.*\n.*held /);
});

test('only --strict fails on a warning', () => {
  const trace = textOf(conversation({ output: FAKE_KEY }));
  expect([[], ['--strict']].map((flags) => cli(['check', '-', ...flags], trace).status)).toEqual([0, 1]);
});

test('text underlines the token in an excerpt that shows no secret', () => {
  const { stdout } = cli(['check', '-'], JSON.stringify(history(user(result('c9', FAKE_KEY)))));
  const [, line = '', marks = ''] = stdout.split('\n');
  expect(line.slice(marks.indexOf('^'), marks.length)).toBe('"c9"');
  expect(line).toContain('sk-ant-****');
  expect(stdout).not.toContain(FAKE_KEY.slice(7, 20));
});

test('github escapes messages and paths', () => {
  const folder = folderOf({ 'a,b.json': orphan('100%\n::error::x') });
  const lines = cli(['check', folder, '--format', 'github']).stdout.trimEnd().split('\n');
  expect(lines).toEqual([
    expect.stringMatching(
      /^::error file=.*a%2Cb\.json,line=20,endLine=20,col=26,endColumn=44,title=orphan-result::The result for "100%25 ::error::x"/,
    ),
    '1 error in 1 file',
  ]);
});

test('sarif names its rule and region, and trace text makes no link or placeholder', () => {
  const folder = folderOf({ 'a b.json': orphan('[x](1){0}') });
  const [run] = (JSON.parse(cli(['check', folder, '--format', 'sarif']).stdout) as Log).runs;
  const [finding] = run!.results!;
  expect(run?.tool.driver.rules?.[finding!.ruleIndex!]?.id).toBe('orphan-result');
  expect(finding?.message.text).toContain('"\\[x\\](1){{0}}"');
  const place = finding?.locations?.[0]?.physicalLocation;
  expect(place?.artifactLocation?.uri).toMatch(/^file:.*a%20b\.json$/);
  expect(place?.region).toEqual({ startLine: 20, startColumn: 26, endLine: 20, endColumn: 37 });
});

test('sarif fits its schema, with findings and without', () => {
  const fits = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(sarifSchema);
  for (const folder of [SAMPLES, folderOf({ 'a.json': healthy })]) {
    const log: unknown = JSON.parse(cli(['check', folder, '--format', 'sarif']).stdout);
    expect(fits(log) ? [] : fits.errors).toEqual([]);
  }
  expect(fits({ version: '2.1.0', runs: [{}] })).toBe(false);
});

test('sarif comes in pieces that do not grow with the number of findings', () => {
  const [file] = filesOf([folderOf({ 'a.json': orphan('a') })]);
  const longest = (count: number): number => {
    const findings = Array.from({ length: count }, () => file!.findings[0]!);
    return Math.max(...Array.from(sarifPieces([{ ...file!, findings }]), ({ length }) => length));
  };
  expect(longest(2000)).toBe(longest(1));
});

test('a file named "-" in a folder is that file', () => {
  const options = { cwd: folderOf({ '-': orphan('a') }), input: healthy, encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync(process.execPath, cliArguments(['check', '.']), options);
  expect([status, stdout.split(':')[0]]).toEqual([1, './-']);
});
