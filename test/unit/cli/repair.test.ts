import { linkSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { Repair } from '../../../src/core';
import { assistant, log, use, user } from '../../support/claude-records';
import { cli } from '../../support/cli';
import { readPath, sampleText, scratchFile, scratchFolder } from '../../support/traces';

const STUCK = log([user('Go.'), assistant('m', use('a')), user('Well?')]);

it('writes a copy that Claude Code can find, as private as the original, and says how to resume', () => {
  const folder = join(scratchFolder(), 'projects', '-shop');
  const name = '7c1f0a52-9b1e-4c57-8a44-0d1f2e3a4b5c.jsonl';
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), STUCK, { mode: 0o600 });
  const { status, stdout } = cli(['repair', join(folder, name)]);
  const copy = `${/claude --resume ([\da-f-]{36})$/m.exec(stdout)?.[1]}.jsonl`;
  expect([status, readdirSync(folder).sort()]).toEqual([0, [name, copy].sort()]);
  expect(readPath(join(folder, copy)).problems).toEqual([]);
  expect(statSync(join(folder, copy)).mode).toBe(statSync(join(folder, name)).mode);
  expect(readFileSync(join(folder, name), 'utf8')).toBe(STUCK);
});

it('overwrites neither its input nor another session, by any name', () => {
  const path = scratchFile(STUCK);
  const beside = (name: string): string => join(dirname(path), name);
  symlinkSync(path, beside('soft'));
  linkSync(path, beside('hard'));
  writeFileSync(beside('other'), '{}');
  for (const name of ['soft', 'hard', 'other', 'missing/copy'])
    expect(cli(['repair', path, '-o', beside(name)]).status).toBe(2);
  expect(readdirSync(dirname(path))).toEqual(['hard', 'other', 'soft', 'trace']);
  expect([path, beside('other')].map((file) => readFileSync(file, 'utf8'))).toEqual([STUCK, '{}']);
});

it('writes nothing in a dry run, or for a healthy trace', () => {
  const [stuck, healthy] = [scratchFile(STUCK), scratchFile(sampleText('formats/pi.jsonl'))];
  expect(JSON.parse(cli(['repair', stuck, '--dry-run', '--json']).stdout)).toMatchObject({
    changes: [{ rule: 'unanswered-call', line: 2 }],
    left: [],
    output: null,
  });
  expect(cli(['repair', healthy])).toMatchObject({ status: 0, stdout: 'The trace needs no repair.\n' });
  expect([stuck, healthy].flatMap((path) => readdirSync(dirname(path)))).toEqual(['trace', 'trace']);
});

it('exits 1 and names the error that it could not mend', () => {
  const { status, stdout } = cli(['repair', scratchFile(STUCK.replace('"Go."', '7'))]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/1 error could not be mended[^]*trace\.repaired:1 .*invalid-field/);
});

it('notices a log that grows meanwhile, and refuses one that is rewritten', async () => {
  const path = scratchFile(STUCK);
  const repair = await Repair.of({ path });
  writeFileSync(path, '{}\n', { flag: 'a' });
  expect(repair.report(null).isGrowing).toBe(true);
  writeFileSync(path, STUCK.slice(9));
  expect(() => [...repair.chunks('copy')]).toThrow('rewritten');
  repair.release();
});
