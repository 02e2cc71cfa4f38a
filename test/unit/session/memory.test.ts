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

const [COUNT, LENGTH] = [400, 100_000];

/** In a function of its own, so that none of its texts is still held when the heap is measured. */
function writeAnswers(): string {
  const answer = (_: unknown, index: number): object => ({
    object: 'chat.completion',
    choices: [{ message: { role: 'assistant', content: `${index} `.padEnd(LENGTH, 'synthetic ') } }],
  });
  return scratchFile(jsonLines(Array.from({ length: COUNT }, answer)));
}

test('the index keeps no text of the answers that were not streamed', () => {
  const path = writeAnswers();
  const before = heapBytes();
  const trace = loadTrace({ path });
  expect(heapBytes() - before).toBeLessThan((COUNT * LENGTH) / 4);
  expect(trace.rounds).toHaveLength(COUNT);
});
