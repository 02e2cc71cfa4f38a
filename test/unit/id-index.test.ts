import { expect, test } from 'vitest';
import { IdIndex, IdMap } from '../../src/core/model/id-index';

test('ids that differ in a digit keep their numbers as the table grows, and others are not found', () => {
  const index = new IdIndex();
  const ids = Array.from({ length: 200_000 }, (_, count) => `00000000-0000-4000-8000-${count}`);
  for (const id of ids) index.add(id);
  expect(ids.filter((id, count) => index.find(id) !== count)).toEqual([]);
  expect(ids.filter((id) => index.find(`${id}x`) !== -1)).toEqual([]);
});

test('a map keeps each value, and its replacement, across the pages of its list', () => {
  const map = new IdMap<number>();
  const counts = Array.from({ length: 10_000 }, (_, count) => count);
  for (const count of counts) map.set(`id ${count}`, count);
  map.set('id 4096', -1);
  expect(counts.filter((count) => map.get(`id ${count}`) !== count)).toEqual([4096]);
});
