import { expect, test } from 'vitest';
import { MemoryBytes } from '../../../src/core/source/bytes';
import { END, Scanner } from '../../../src/core/source/scanner';

/** Strings are passed over four bytes at a time, so each case is tried at every offset and across windows. */
function endsOf(make: (padding: string) => [value: string, rest: string]): number[] {
  const overshoots = new Set<number>();
  for (let length = 0; length < 12; length++) {
    const [value, rest] = make('x'.repeat(length));
    for (const chunkBytes of [1, 3, 5, 8, 64]) {
      const end = new Scanner(new MemoryBytes(Buffer.from(value + rest)), undefined, chunkBytes).skipValue(0);
      overshoots.add(end === END ? END : end - Buffer.byteLength(value));
    }
  }
  return [...overshoots];
}

test.each([
  ['an escaped quote', String.raw`\"]`],
  ['an escaped backslash', String.raw`\\`],
  ['the neighbours of a quote and a backslash', '!#[]'],
  ['bytes that differ from them in the top bit', '¢ܢ'],
  ['a tab', '\t'],
])('a string with %s ends at its own quote', (_, text) => {
  expect(endsOf((padding) => [`["${padding}${text}${padding}"]`, ', "more"]'])).toEqual([0]);
});

test.each(['\n', '\r'])('a string that lost its quote ends at %j', (lineBreak) => {
  expect(endsOf((padding) => [`["${padding}${lineBreak}]`, ', "more"]'])).toEqual([0]);
});

test('a string that the bytes end inside has no end', () => {
  expect(endsOf((padding) => [`"${padding}`, ''])).toEqual([END]);
});

test('indentation of any width hides no bracket', () => {
  expect(endsOf((padding) => [`[[${padding.replaceAll('x', ' ')}]\n${padding.replaceAll('x', ' ')}]`, ']'])).toEqual([
    0,
  ]);
});
