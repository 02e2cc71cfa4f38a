import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isUnder, isWithin } from '../../../src/core/source/roots';
import { scratchFolder } from '../../support/traces';

test('a missing file is inside or outside as the folder behind its link is', () => {
  const folder = scratchFolder();
  const [real, root] = [join(folder, 'real'), join(folder, 'root')];
  mkdirSync(real);
  symlinkSync(real, root, 'junction');
  symlinkSync(folder, join(real, 'up'), 'junction');
  expect(isWithin([root], join(root, 'new', 'run.jsonl'))).toBe(true);
  expect(isWithin([real], join(real, 'up', 'run.jsonl'))).toBe(false);
});

test.runIf(process.platform === 'win32').each([
  ['c:\\shop', 'C:/Shop/run.jsonl', true],
  ['c:\\shop', 'c:\\shop\\..run', true],
  ['c:\\shop', 'c:\\shopping', false],
  ['c:\\shop', 'd:\\shop\\run.jsonl', false],
  ['\\\\server\\share\\shop', '\\\\server\\share\\shop\\run.jsonl', true],
  ['c:\\shop', '\\\\server\\share\\shop', false],
])('on Windows, %s holds %s: %s', (folder, path, isInside) => {
  expect(isUnder(folder, path)).toBe(isInside);
});
