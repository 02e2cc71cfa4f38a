import { expect, test, vi } from 'vitest';
import { cli } from '../../support/cli';
import { hostileLog } from '../../support/hostile';
import { scratchFile } from '../../support/traces';

vi.setConfig({ testTimeout: 120_000 });

test.each([
  'overview FILE',
  'overview FILE --json',
  'summary FILE',
  'summary FILE --json',
  'calls FILE',
  'calls FILE --json',
  'show FILE --all',
  'search FILE txt.exe',
  'search FILE txt.exe --json',
  'check FILE',
  'check FILE --format json',
  'check FILE --format sarif',
  'check FILE --format github',
  'diff FILE samples/healthy-run.json',
  'diff FILE samples/healthy-run.json --json',
])('%s quotes hostile text, and sends no control to the terminal', (command) => {
  const file = scratchFile(hostileLog());
  const { stdout, stderr } = cli(command.split(' ').map((word) => (word === 'FILE' ? file : word)));
  expect(stdout).toMatch(/<\/pre>|txt\.exe/);
  expect((stdout + stderr).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

test('a call named __proto__ is a call like any other', () => {
  const file = scratchFile(hostileLog());
  expect(JSON.parse(cli(['calls', file, '--json']).stdout)).toContainEqual(
    expect.objectContaining({ id: '__proto__', name: '__proto__', status: 'ok' }),
  );
  expect(cli(['show', file]).stdout).toContain('isPolluted');
});
