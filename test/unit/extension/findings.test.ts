import { expect, it } from 'vitest';
import type { FindingView } from '../../../src/core/views/types';
import { worstFindings } from '../../../src/extension/problems/findings';

it.each([
  [0, 0],
  [130, 130],
  [500, 500],
  [4000, 500],
])('of %i findings, publishes the first %i and counts all', async (total, published) => {
  const all = Array.from({ length: total }, (_, index) => ({ key: String(index) }) as FindingView);
  // Pages may come back shorter than asked.
  const list = await worstFindings({
    query: (_name, { offset, limit }) =>
      Promise.resolve({ total, findings: all.slice(offset, offset + Math.min(limit, 70)) }),
  });
  expect(list).toEqual({ total, findings: all.slice(0, published) });
});
