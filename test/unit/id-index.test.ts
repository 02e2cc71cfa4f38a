import { expect, test } from 'vitest';
import { IdIndex } from '../../src/core/model/id-index';

test('ids that differ in a digit keep their numbers as the table grows, and others are not found', () => {
  const index = new IdIndex();
  const ids = Array.from({ length: 200_000 }, (_, count) => `00000000-0000-4000-8000-${count}`);
  for (const id of ids) index.add(id);
  expect(ids.filter((id, count) => index.find(id) !== count)).toEqual([]);
  expect(ids.filter((id) => index.find(`${id}x`) !== -1)).toEqual([]);
});
