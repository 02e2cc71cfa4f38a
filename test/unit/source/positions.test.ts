import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryBytes } from '../../../src/core/source/bytes';
import { Positions } from '../../../src/core/source/positions';

const piece = fc.constantFrom('a', 'é', '→', '😀', '\n', '\r\n', '\ra', 'x'.repeat(40_000), '😀'.repeat(9000));

test('lines and UTF-16 columns agree with the decoded text, in both directions', () => {
  const property = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    const positions = new Positions(new MemoryBytes(Buffer.from(pieces.join(''))));
    for (let count = pieces.length; count >= 0; count--) {
      const before = pieces.slice(0, count).join('');
      const offset = Buffer.byteLength(before);
      const lines = before.split(/\r\n?|\n/);
      const expected = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
      expect(positions.at(offset)).toEqual(expected);
      expect(positions.offsetOf(expected)).toBe(offset);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 40 });
});

test('a CR at the end of a growing file is one line break with the LF that follows it', () => {
  const whole = new MemoryBytes(Buffer.from('a\r\nb'));
  const bytes = {
    size: 2,
    isOnDisk: false,
    copyTo: (target: Buffer, position: number) => whole.copyTo(target, position),
    release: () => undefined,
  };
  const positions = new Positions(bytes);
  expect(positions.at(2)).toEqual({ line: 2, column: 1 });
  bytes.size = whole.size;
  expect(positions.at(4)).toEqual({ line: 2, column: 2 });
});
