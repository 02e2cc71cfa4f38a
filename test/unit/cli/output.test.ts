import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, truncateSync } from 'node:fs';
import { text as textOf } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { assistant, log, text, user } from '../../support/claude-records';
import { cliArguments } from '../../support/cli';
import { scratchFile } from '../../support/traces';

function longLog(turns: number): string {
  const turn = (index: number): Record<string, unknown>[] => [
    user(`Go on ${index}.`),
    assistant(`m${index}`, text('word '.repeat(400))),
  ];
  return scratchFile(log(Array.from({ length: turns }, (_, index) => turn(index)).flat()));
}

describe.skipIf(process.platform === 'win32')('in a shell', () => {
  /** `"$@"` in the script is the command, and `$OUT` a file that holds one line. */
  function run(script: string, args: string[]): { status: number | null; stderr: string; written: string } {
    const OUT = scratchFile('before\n');
    const command = ['-c', script, 'sh', process.execPath, ...cliArguments(args)];
    const { status, stderr } = spawnSync('sh', command, { env: { ...process.env, OUT }, encoding: 'utf8' });
    return { status, stderr, written: readFileSync(OUT, 'utf8') };
  }

  test.each([['show'], ['export', '--to', 'atif']])('%s exits with 2 when only a part could be written', (...args) => {
    const { status, stderr } = run('ulimit -f 1; "$@" > "$OUT"', [...args, longLog(3)]);
    expect(status).toBe(2);
    expect(stderr).toContain("The output can't be written");
  });

  test.each([
    ['/dev/stdout', '{ "$@"; echo after; } >> "$OUT"'],
    ['/dev/fd/3', '{ "$@"; echo after >&3; } 3>> "$OUT"'],
  ])('-o %s adds to the file behind it', (name, script) => {
    const { written } = run(script, ['export', longLog(1), '--to', 'markdown', '-o', name]);
    expect(written).toMatch(/^before\n[^]*Go on 0[^]*after\n$/);
  });
});

test('show says so when its file is emptied meanwhile', async () => {
  const path = longLog(1000);
  const child = spawn(process.execPath, cliArguments(['show', path]));
  // The pipe holds far less than the transcript, so the command is still at work.
  await once(child.stdout, 'readable');
  truncateSync(path);
  const [, stderr] = await Promise.all([textOf(child.stdout), textOf(child.stderr), once(child, 'close')]);
  expect(stderr).toContain('emptied or rewritten');
  expect(child.exitCode).toBe(2);
});
