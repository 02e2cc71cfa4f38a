import { describe, expect, it } from 'vitest';
import { MemoryBytes } from '../../../src/core/source/bytes';
import { SourceFile } from '../../../src/core/source/file';
import { type Key, refAt } from '../../../src/core/source/node';

function textsAt(record: string, ...paths: Key[][]): string[] {
  const file = new SourceFile('record.json', new MemoryBytes(Buffer.from(record)));
  return paths.map((keys) => file.text(file.spanOf(refAt(file.refTo(0, record.length), ...keys))));
}

describe('the bytes of a nested value', () => {
  it('are found for its neighbours, in another branch, and for the nearest parent of a missing one', () => {
    const record = '{"a":[{"b":[1,"]"]},{"b":[3]}],"c":4}';
    expect(textsAt(record, ['a', 0, 'b', 0], ['a', 0, 'b', 1], ['a', 0, 'b', 2], ['a', 1, 'b', 0], ['c'])).toEqual([
      '1',
      '"]"',
      '[1,"]"]',
      '3',
      '4',
    ]);
  });

  it('are those of the last member with a name, as in parsing', () => {
    expect(textsAt('{"a":{"b":1},"a":{"b":2}}', ['a', 'b'])).toEqual(['2']);
  });

  it('are not shifted by damage in the value that was asked for before', () => {
    expect(textsAt('{"a":{"b":1,"x":},"c":2}', ['a', 'b'], ['c'])).toEqual(['1', '2']);
  });
});
