import { expect, test } from 'vitest';
import { FORMATS } from '../../../src/core/formats';
import { exercise } from '../../support/fuzz';
import { fuzzCase } from '../../support/fuzz-cases';

const CASES = 540;

test('seeded damage reaches every reader, and breaks no reader, rule, query or repair', async () => {
  const formats: (string | null)[] = [];
  for (let seed = 0; seed < CASES; seed++) {
    const fuzzed = fuzzCase(seed);
    const format = await exercise(fuzzed).catch((cause: unknown) => {
      throw new Error(`Seed ${seed}, from ${fuzzed.name}, failed.`, { cause });
    });
    formats.push(format);
  }
  // A fuzzer whose cases are all refused would try nothing.
  expect(formats.filter((format) => format === null).length).toBeLessThan(CASES * 0.2);
  expect([...FORMATS.map(({ id }) => id), 'inferred', 'mapped'].filter((id) => !formats.includes(id))).toEqual([]);
});
