import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeUtf8, mayBeMisencoded } from '../../../src/core/source/decode';

const piece = fc.oneof(
  fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
  fc.constantFrom('\ufeff', 'é', '🙂', 'plain '.repeat(400)).map((text) => Buffer.from(text)),
  fc.uint8Array({ maxLength: 2 }).map((bytes) => Buffer.from(bytes)),
);

test('any bytes decode as Node decodes them, and broken ones are noticed', () => {
  fc.assert(
    fc.property(fc.array(piece), fc.nat(2), (pieces, start) => {
      const bytes = Buffer.concat([Buffer.alloc(start), ...pieces, Buffer.from('\n')]);
      const text = decodeUtf8(bytes, start, bytes.length - 1);
      expect(text).toBe(bytes.toString('utf8', start, bytes.length - 1));
      expect(isUtf8(bytes) || mayBeMisencoded(text)).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
