import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { hasLikelyName, hasPossibleName, TRACE_ENDINGS } from '../../../src/core/source/file-names';

test.each([
  ['run.jsonl', true, true],
  ['RUN.JSON.GZ', true, true],
  ['run.log.zst', false, true],
  ['run.gz', false, false],
  ['json', false, false],
])('%s: likely %s, possible %s', (name, isLikely, isPossible) => {
  expect([hasLikelyName(name), hasPossibleName(name)]).toEqual([isLikely, isPossible]);
});

test("the Explorer's menus are offered on every ending of a trace", () => {
  const lists = manifest.contributes.menus['explorer/context'].flatMap(
    ({ when }) => /resourceFilename =~ \/\\\.\(([\w|]+)\)/.exec(when)?.[1] ?? [],
  );
  expect(lists).not.toEqual([]);
  for (const list of lists) expect(list.split('|')).toEqual(expect.arrayContaining(TRACE_ENDINGS));
});
