import { expect, test } from 'vitest';
import { Fragments, Literal, refsOf } from '../../src/core/model/body';
import { NOWHERE } from '../support/context-run';

test('a body has the places of its pieces, and none if it is not in the file', () => {
  const fragments = new Fragments();
  fragments.refs.push(NOWHERE, NOWHERE);
  expect([NOWHERE, fragments, new Literal('a'), null].map(refsOf)).toEqual([[NOWHERE], [NOWHERE, NOWHERE], [], []]);
});
