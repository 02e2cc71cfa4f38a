import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { EXPORT_FORMS } from '../../../src/core/export/outcome';
import { log, user } from '../../support/claude-records';
import { cli, cliArguments } from '../../support/cli';
import { PROMPT, SLOW_PATTERN, steps } from '../../support/counting-log';
import { KEY } from '../../support/exports';
import { hostileLog } from '../../support/hostile';
import { SAMPLES, sampleText, scratchFile, scratchFolder } from '../../support/traces';

vi.setConfig({ testTimeout: 120_000 });

test.each(EXPORT_FORMS)('%s goes to standard output or a file alike, with no control in it', (form) => {
  const path = scratchFile(hostileLog());
  const out = join(dirname(path), 'out');
  const { status, stdout } = cli(['export', path, '--to', form]);
  expect(status).toBe(0);
  expect(stdout).toContain('image.invalid');
  expect(stdout.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(cli(['export', path, '--to', form, '-o', out])).toMatchObject({ status: 0, stdout: '' });
  expect(fs.readFileSync(out, 'utf8')).toBe(stdout);
  expect(fs.readdirSync(dirname(path)).sort()).toEqual(['out', 'trace']);
});

test('standard error tells what was masked, or that a key was not', () => {
  const source = log([user(`${KEY} red green blue`)]);
  const redacted = cli(
    ['export', '-', '--to', 'markdown', '--redact-pattern', 'red\\b', '--redact-pattern', 'blue'],
    source,
  );
  expect(redacted.stdout).toMatch(/REDACTED-KEY.*REDACTED.* green .*REDACTED/);
  expect(redacted.stderr).toBe('agent-trace: Masked 1 Anthropic API key, 2 matches of your patterns.\n');
  expect(cli(['export', '-', '--to', 'atif'], source).stderr).toContain(
    'Not redacted, although the trace holds 1 key.',
  );
});

test('neither the trace nor a linked file is overwritten, under any name', () => {
  const folder = scratchFolder();
  const name = 'claude-code-session';
  for (const each of [name, `${name}.jsonl`]) fs.cpSync(join(SAMPLES, each), join(folder, each), { recursive: true });
  const trace = join(folder, `${name}.jsonl`);
  const linked = `${name}/subagents/agent-a7c41e09b2d5f3861.jsonl`;
  fs.symlinkSync(trace, join(folder, 'soft'));
  fs.linkSync(join(folder, linked), join(folder, 'hard'));
  for (const out of [`${name}/../${name}.jsonl`, 'soft', 'hard', linked]) {
    const { status, stderr } = cli(['export', trace, '--to', 'html', '--no-linked', '-o', `${folder}/${out}`]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('never overwritten')]);
  }
  const appended = fs.openSync(trace, 'a+');
  const run = (args: string[], stdin: number | 'ignore', stdout: number | 'ignore'): number | null =>
    spawnSync(process.execPath, cliArguments(['export', '--to', 'atif', ...args]), { stdio: [stdin, stdout, 'ignore'] })
      .status;
  expect([run([trace], 'ignore', appended), run(['-', '-o', trace], appended, 'ignore')]).toEqual([2, 2]);
  fs.closeSync(appended);
  expect(fs.readFileSync(trace, 'utf8')).toBe(sampleText(`${name}.jsonl`));
  expect(fs.readFileSync(join(folder, linked), 'utf8')).toBe(sampleText(linked));
});

test.each([
  [[], /--to/],
  [['--to', 'pdf'], /markdown, html, atif/],
  [['--to', 'html', '-o', 'samples'], /samples: This is a folder/],
  [['--to', 'html', '-o', 'no-such-folder/a.html'], /a\.html can't be written\. Its folder does not exist/],
  [['--to', 'html', '--redact-pattern', '('], /"\(" is no regular expression/],
  [['--to', 'atif', '--config', 'no-such-config.json'], /no-such-config\.json: /],
])('%j is refused in one line', (flags, message) => {
  const { status, stdout, stderr } = cli(['export', 'samples/healthy-run.json', ...flags]);
  expect([status, stdout, stderr.trimEnd().split('\n')]).toEqual([2, '', [expect.stringMatching(message)]]);
});

test('a failure in the middle leaves the earlier file as it was', () => {
  const path = scratchFile(PROMPT + steps(0, 1000) + log([user(`${'a'.repeat(60)}!`)], 'late'));
  const out = join(dirname(path), 'out');
  fs.writeFileSync(out, 'earlier');
  const { status, stderr } = cli(['export', path, '--to', 'html', '--redact-pattern', '(a+)+$', '-o', out]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('backtracks')]);
  expect(fs.readFileSync(out, 'utf8')).toBe('earlier');
  expect(fs.readdirSync(dirname(path)).sort()).toEqual(['out', 'trace']);
});

test.each(EXPORT_FORMS)('%s streams: a log twice the size of the heap is exported whole', (form) => {
  const heapMb = 48;
  const filler = 'A line of output.\\n'.repeat(5500);
  const path = scratchFile(PROMPT + steps(0, 1000).replaceAll('said', filler));
  const args = cliArguments(['export', path, '--to', form, '--redact', '-o', `${path}.out`]);
  expect(spawnSync(process.execPath, [`--max-old-space-size=${heapMb}`, ...args]).status).toBe(0);
  expect(fs.statSync(`${path}.out`).size).toBeGreaterThan(2 * heapMb * 1e6);
});

test.skipIf(process.platform === 'win32')('Ctrl+C leaves nothing behind', async () => {
  const path = scratchFile(PROMPT + steps(0, 5000));
  const folder = scratchFolder();
  const watcher = fs.watch(folder);
  const flags = ['--to', 'html', '--redact-pattern', SLOW_PATTERN, '-o', join(folder, 'out')];
  const child = spawn(process.execPath, cliArguments(['export', path, ...flags]));
  await once(watcher, 'change');
  watcher.close();
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(fs.readdirSync(folder)).toEqual([]);
});
