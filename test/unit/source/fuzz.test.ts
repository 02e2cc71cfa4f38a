import { expect, test } from 'vitest';
import { exercise, fuzzCase } from '../../support/fuzz';

const CASES = 500;

test('seeded damage to the samples breaks no reader, rule or query', async () => {
  let read = 0;
  for (let seed = 0; seed < CASES; seed++) {
    const { sample, bytes } = fuzzCase(seed);
    const outcome = await exercise(bytes).catch((cause: unknown) => {
      throw new Error(`Seed ${seed}, from ${sample}, failed.`, { cause });
    });
    if (outcome === 'read') read++;
  }
  // A fuzzer whose cases are all refused would try nothing.
  expect(read).toBeGreaterThan(CASES * 0.8);
});
