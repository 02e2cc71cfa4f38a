import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { Pool, type PoolOptions } from '../../../src/core/runs/pool';
import { type Meeting, MEETING_JOB } from '../../support/pool-thread';
import { scratchFolder } from '../../support/traces';

function poolOf(items: string[], options: PoolOptions = {}): Pool<string, SharedArrayBuffer, Meeting> {
  const threadScript = join(scratchFolder(), 'thread.cjs');
  const entryPoints = [join(import.meta.dirname, '../../support/pool-thread.ts')];
  buildSync({ entryPoints, outfile: threadScript, bundle: true, platform: 'node' });
  return new Pool(MEETING_JOB, items, new SharedArrayBuffer(4), { threadScript, threads: 2, ...options });
}

async function resultsOf(pool: ReturnType<typeof poolOf>, onResult?: (index: number) => void): Promise<Meeting[]> {
  const results: Meeting[] = [];
  for await (const { result, index } of pool.results()) {
    results.push(result);
    onResult?.(index);
  }
  return results;
}

test('results come in order, though another thread did the later ones first, and a skipped item gives none', async () => {
  const items = ['wait', 'done early', 'release', ...Array.from({ length: 600 }, (_, index) => `item ${index}`)];
  const pool = poolOf(items);
  const results = await resultsOf(pool, (index) => index === 0 && pool.skip(1));
  expect(results.map(({ item }) => item)).toEqual(items.toSpliced(1, 1));
  expect(results[1]?.threadId).not.toBe(results[0]?.threadId);
});

test('a thread that fails ends the work with its error', async () => {
  await expect(resultsOf(poolOf(['wait', 'release and fail', 'more']))).rejects.toThrow('The job failed.');
});

test('no result follows a cancellation', async () => {
  const control = new AbortController();
  const seen: number[] = [];
  const work = resultsOf(poolOf(['a', 'b', 'c'], { signal: control.signal }), (index) => {
    seen.push(index);
    control.abort();
  });
  await expect(work).rejects.toThrow(/abort/);
  expect(seen).toEqual([0]);
});
