import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { loadTrace } from '../../../src/core/session/loader';
import { jsonLines, scratchFile } from '../../support/traces';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

function heapBytes(): number {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

test('the index keeps no text of the answers that were not streamed', () => {
  const [count, length] = [400, 100_000];
  const answer = (_: unknown, index: number): object => ({
    object: 'chat.completion',
    choices: [{ message: { role: 'assistant', content: `${index} `.padEnd(length, 'synthetic ') } }],
  });
  const path = scratchFile(jsonLines(Array.from({ length: count }, answer)));
  const before = heapBytes();
  const trace = loadTrace({ path });
  expect(heapBytes() - before).toBeLessThan((count * length) / 4);
  expect(trace.rounds).toHaveLength(count);
});
