import { expect, test } from 'vitest';
import { AS_JSON } from '../../src/core/model/body';
import { BodyCache } from '../../src/core/model/body-cache';
import { NO_REFS, pack, RefLists, unpack } from '../../src/core/model/packing';
import { constant } from '../../src/core/source/decoders';
import { type Ref, refAt } from '../../src/core/source/node';
import { NOWHERE } from '../support/context-run';

const { file } = NOWHERE;
const inputAt = (start: number): Ref => refAt(file.refTo(start, start + 10), 'input');
const packed = (ref: Ref): unknown => pack(ref, file, ref.start, ref.end);

test('the same derived value of two records is packed into one object, and each comes back as it was', () => {
  const [first, second] = [
    { ...inputAt(0), decode: AS_JSON },
    { ...inputAt(10), decode: AS_JSON },
  ];
  expect(packed(first)).toBe(packed(second));
  expect(unpack(packed(first), file, 10, 20)).toEqual(second);
});

test('a reference to another record, or with a decoder of its own, is kept whole', () => {
  const own = { ...inputAt(0), decode: constant(1) };
  expect(packed(own)).toBe(own);
  const elsewhere = inputAt(10);
  expect(pack(elsewhere, file, 0, 10)).toBe(elsewhere);
});

test('lists of references that grow in turn each keep their own, in order, across pages', () => {
  const lists = new RefLists();
  const refs = Array.from({ length: 3000 }, (_, count) => inputAt(count * 10));
  const ends = [NO_REFS, NO_REFS];
  for (const [count, ref] of refs.entries()) ends[count % 2] = lists.extended(ends[count % 2] ?? NO_REFS, ref, file);
  const startsIn = (list: number): number[] => lists.refsIn(list, file).map(({ start }) => start);
  expect(ends.map(startsIn)).toEqual(
    [0, 1].map((side) => refs.map(({ start }) => start).filter((_, count) => count % 2 === side)),
  );
  expect(lists.refsIn(ends[1] ?? NO_REFS, file).at(-1)).toEqual(refs.at(-1));
  expect(startsIn(NO_REFS)).toEqual([]);
});

test('a cache of bodies works each out once, until it has passed its limit', () => {
  const cache = new BodyCache<number>(2);
  let worked = 0;
  const answers = [0, 10, 0, 20, 0].map((start) => cache.get(inputAt(start), () => ++worked));
  expect(answers).toEqual([1, 2, 1, 3, 4]);
});
