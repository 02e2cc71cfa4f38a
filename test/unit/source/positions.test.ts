import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryBytes } from '../../../src/core/source/bytes';
import { Positions } from '../../../src/core/source/positions';

const piece = fc.constantFrom('a', 'é', '→', '😀', '\n', '\r\n', 'x'.repeat(40_000), '😀'.repeat(9000));

test('lines and UTF-16 columns agree with the decoded text, in both directions', () => {
  const property = fc.property(fc.array(piece, { maxLength: 30 }), fc.boolean(), (pieces, hasMark) => {
    const mark = hasMark ? '\ufeff' : '';
    const positions = new Positions(new MemoryBytes(Buffer.from(mark + pieces.join(''))));
    for (let count = pieces.length; count >= 0; count--) {
      const before = pieces.slice(0, count).join('');
      const offset = Buffer.byteLength(mark + before);
      const expected = { line: before.split('\n').length, column: before.length - before.lastIndexOf('\n') };
      expect(positions.at(offset)).toEqual(expected);
      expect(positions.offsetOf(expected)).toBe(offset);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 40 });
});
