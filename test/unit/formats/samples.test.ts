import { appendFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../../src/core/formats';
import { OpenTrace } from '../../../src/core/session/open-trace';
import {
  formatSamples,
  read,
  type Reading,
  readingOf,
  readSample,
  sampleText,
  scratchFile,
} from '../../support/traces';

function essence({ summary, events, findings }: Reading): unknown {
  return {
    summary,
    events,
    findings: findings.map(({ rule, message, location }) => [rule, message, location.line, location.column]),
  };
}

async function readInPieces(bytes: Buffer, cuts: number[]): Promise<Reading> {
  const ends = [...new Set([...cuts, bytes.length])].sort((a, b) => a - b);
  const path = scratchFile(bytes.subarray(0, ends[0]));
  const open = new OpenTrace({ path });
  await open.load();
  for (const [index, end] of ends.slice(1).entries()) {
    appendFileSync(path, bytes.subarray(ends[index], end));
    await open.refresh();
  }
  const reading = await open.inspect(readingOf);
  open.close();
  return reading;
}

test('every format has a sample', () => {
  const sampled = new Set(formatSamples().map((name) => readSample(name).summary.format));
  expect([...sampled].sort()).toEqual(FORMATS.map(({ id }) => id).sort());
});

describe.each(formatSamples())('%s', (name) => {
  const text = sampleText(name);

  test('is healthy', () => {
    expect(readSample(name).problems).toEqual([]);
  });

  test('has the same figures when its numbers are written as strings', () => {
    const quoted = text.replace(/(?<=[^\\]": ?)-?\d+(?:\.\d+)?(?=\s*[,}])/g, '"$&"');
    expect(read(quoted).summary).toEqual(read(text).summary);
  });

  test.each([1, 100])('reads the same under a meaningless name in %i-byte chunks', (chunkBytes) => {
    expect(essence(read(text, { chunkBytes }))).toEqual(essence(read(text)));
  });

  test('reads the same when it is appended in random pieces', async () => {
    const bytes = Buffer.from(text);
    const whole = essence(read(text));
    const cuts = fc.array(fc.integer({ min: 0, max: bytes.length }), { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(cuts, async (at) => {
      expect(essence(await readInPieces(bytes, at))).toEqual(whole);
    });
    await fc.assert(property, { seed: 20, numRuns: 15 });
  });
});
