import { expect, test } from 'vitest';
import { ByteScan, quietSlices, SLICE_BYTES } from '../../../src/core/secrets/byte-scan';
import { markQuietSlices } from '../../../src/core/secrets/scan-ahead';
import { loadTrace } from '../../../src/core/session/loader';
import { PROMPT } from '../../support/counting-log';
import { scratchFile } from '../../support/traces';

const KEY = `ghp_${'aB3dE5'.repeat(6)}`;

/** A log of six slices and a bit, with each text at its offset. */
function logWith(texts: [offset: number, text: string][]): { path: string; size: number } {
  const bytes = Buffer.alloc(6 * SLICE_BYTES + 100, ' ');
  bytes.write(`${PROMPT}{"type":"padding","text":"`);
  bytes.write('"}\n', bytes.length - 3);
  for (const [offset, text] of texts) bytes.write(text, offset);
  return { path: scratchFile(bytes), size: bytes.length };
}

test('the slices that another thread passes over hold nothing, even on their edges', () => {
  const [key, half, lastKey] = [2 * SLICE_BYTES - 10, 3 * SLICE_BYTES, 6 * SLICE_BYTES + 5];
  const log = logWith([
    [key, KEY],
    [half, String.raw`\ud83d`],
    [lastKey, KEY],
  ]);
  const marks = new Uint8Array(7);
  markQuietSlices({ ...log, marks });
  expect([...marks]).toEqual([1, 0, 1, 0, 1, 0, 0]);

  const trace = loadTrace(log);
  quietSlices.set(trace.files[0]!, marks);
  const [found] = new ByteScan(trace).results();
  expect(found?.secrets.map(({ ref }) => ref.start)).toEqual([key, lastKey]);
  expect(found?.halves.map(({ ref }) => ref.start)).toEqual([half]);
});
