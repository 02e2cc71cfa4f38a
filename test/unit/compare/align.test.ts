import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../../src/core/compare/align';
import { digestOf } from '../../../src/core/compare/digest';
import { textDiff } from '../../../src/core/compare/text-diff';

interface Item {
  key: number;
}

const items = (keys: number[]): Item[] => keys.map((key) => ({ key }));
const range = (length: number, keyAt = (index: number): number => index): number[] =>
  Array.from({ length }, (_, index) => keyAt(index));
const byParity = (a: Item, b: Item): number => (a.key === b.key ? 2 : Number(a.key % 2 === b.key % 2));
const equalRows = (a: number[], b: number[]): number =>
  align(items(a), items(b), byParity).filter((row) => row.a?.key === row.b?.key).length;

test('every item appears once and in order, no forbidden pair is made, and the common start is matched', () => {
  const keys = fc.array(fc.nat(400), { maxLength: 500, size: 'max' }).map(items);
  fc.assert(
    fc.property(fc.array(fc.nat(3)), keys, keys, (start, restA, restB) => {
      const [a, b] = [
        [...items(start), ...restA],
        [...items(start), ...restB],
      ];
      const rows = align(a, b, byParity);
      expect(rows.flatMap((row) => row.a ?? [])).toEqual(a);
      expect(rows.flatMap((row) => row.b ?? [])).toEqual(b);
      expect(rows.filter((row) => (row.a && row.b ? byParity(row.a, row.b) === 0 : !row.a && !row.b))).toEqual([]);
      expect(rows.slice(0, start.length)).toEqual(start.map((key) => ({ a: { key }, b: { key } })));
    }),
    { numRuns: 50 },
  );
});

test('a long insertion does not hide what follows it', () => {
  expect(equalRows(range(3000), [...range(4000, (index) => 10_000 + index), ...range(3000)])).toBe(3000);
});

test('past the limit of an exact diff, the longer of two swapped blocks is still matched', () => {
  expect(
    equalRows(
      range(5000),
      range(5000, (index) => (index + 2000) % 5000),
    ),
  ).toBe(3000);
});

test.each([
  [3, 2000],
  [2000, 3],
  [1500, 1500],
])('unrelated sequences of %i and %i pair all that they can', (lengthA, lengthB) => {
  const rows = align(items(range(lengthA)), items(range(lengthB, (index) => 10_000 + index)), () => 1);
  expect(rows).toHaveLength(Math.max(lengthA, lengthB));
});

test('a digest ignores the order of keys and nothing else, at any depth', () => {
  expect(digestOf({ a: 1, b: { c: 2, d: 3 } })).toBe(digestOf({ b: { d: 3, c: 2 }, a: 1 }));
  const distinct = [[1, 2], [2, 1], [[1], 2], ['1', 2], { a: 1, b: 2 }, { a: 2, b: 1 }, {}, [], null];
  expect(new Set(distinct.map((value) => digestOf(value))).size).toBe(distinct.length);
  const nested = (leaf: number): unknown => range(100_000).reduce<unknown>((inner) => [inner], leaf);
  expect(digestOf(nested(1))).not.toBe(digestOf(nested(2)));
});

test('a text diff marks the changed words and folds distant lines', () => {
  const lines = range(10).map((index) => `line ${index}`);
  const { rows, isCut } = textDiff({ a: [...lines, 'port = 80'].join('\n'), b: [...lines, 'port = 90'].join('\n') });
  const pieces = (port: string): unknown => [
    { text: 'port = ', isChanged: false },
    { text: port, isChanged: true },
  ];
  expect(isCut).toBe(false);
  expect(rows).toEqual([
    { kind: 'skipped', lines: 8 },
    { kind: 'same', text: 'line 8' },
    { kind: 'same', text: 'line 9' },
    { kind: 'changed', a: pieces('80'), b: pieces('90') },
  ]);
});

test('a text diff stays small, says so, and still shows a difference at the end of a huge line', () => {
  const start = 'word '.repeat(200_000);
  const wide = textDiff({ a: `${start}left`, b: `${start}right` });
  const tall = textDiff({ a: range(20_000).join('\n'), b: range(20_000, (index) => -1 - index).join('\n') });
  expect(JSON.stringify(wide.rows)).toContain('{"text":"right","isChanged":true}');
  for (const diff of [wide, tall]) {
    expect(diff.isCut).toBe(true);
    expect(JSON.stringify(diff).length).toBeLessThan(50_000);
  }
});
