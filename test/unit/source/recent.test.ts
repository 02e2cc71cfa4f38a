import { expect, test } from 'vitest';
import { Recent } from '../../../src/core/source/recent';

function madeAmong(keys: number[], maxWeight: number, weight: number): number[] {
  const recent = new Recent<number, number>(maxWeight);
  const made: number[] = [];
  for (const key of keys) recent.get(key, weight, () => made.push(key));
  return made;
}

test('a full cache drops several of the entries that were used longest ago', () => {
  const filling = [1, 2, 3, 4, 5, 6, 7, 8];
  expect(madeAmong([...filling, 1, 9, 1, 5, 4], 8, 1)).toEqual([...filling, 9, 4]);
});

test('a few entries stay, however heavy', () => {
  expect(madeAmong([1, 2, 3, 4, 5, 2, 1], 1, 100)).toEqual([1, 2, 3, 4, 5, 1]);
});
