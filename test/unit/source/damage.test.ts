import { describe, expect, test } from 'vitest';
import { MemoryBytes } from '../../../src/core/source/bytes';
import { SourceFile } from '../../../src/core/source/file';
import { findLayout } from '../../../src/core/source/layout';
import { LineFramer } from '../../../src/core/source/lines';
import { read, sampleText } from '../../support/traces';

/** Each record's value and each damage's kind, in order. */
function frame(text: string | Buffer): unknown[] {
  const file = new SourceFile('log', new MemoryBytes(Buffer.from(text)));
  const layout = findLayout(file.bytes, Infinity);
  if (layout?.kind !== 'lines') throw new Error('The text is not line-based.');
  const seen: unknown[] = [];
  const sink = {
    record: ({ value }: { value: unknown }) => seen.push(value),
    damage: ({ kind }: { kind: string }) => seen.push(kind),
  };
  const framer = new LineFramer(file, layout.start, sink, layout);
  framer.read(Infinity);
  return framer.tail ? [...seen, `tail: ${framer.tail.kind}`] : seen;
}

const [a, b, c] = [{ n: 1 }, { n: 2 }, { n: 3 }];

describe('line-based files', () => {
  test.each<[string, string | Buffer, unknown[]]>([
    ['no last newline', '{"n":1}\n{"n":2}', [a, b]],
    ['blank lines and comments', '{"n":1}\n\n// note\n{"n":2,}\n', [a, b]],
    ['a raw line separator in a string', '{"n":1}\n{"n":"\u2028"}\n', [a, { n: '\u2028' }]],
    ['a bare NaN', '{"n":1}\n{"n":NaN,"s":"NaN"}\n', [a, { n: null, s: 'NaN' }]],
    ['a torn record', '{"n":1}\n{"n":"x\n{"n":3}\n', [a, 'syntax', c]],
    ['a torn first record', '{"n":"x\n{"n":2}\n{"n":3}\n', ['syntax', b, c]],
    ['a warning after the first record', '{"n":1}\nWARN slow disk\n{"n":3}\n', [a, 'syntax', c]],
    ['a second record that lost its start', '{"n":1}\n":2}\n{"n":3}\n', [a, 'syntax', c]],
    ['a list as the second record', '{"n":1}\n[2]\n{"n":3}\n', [a, [2], c]],
    ['a record written after a tear', '{"n":1}\n{"n":"x{"n":3}\n', [a, 'syntax', c]],
    ['two records on a line', '{"n":1}\n{"n":2}{"n":3}\n', [a, b, 'joined', c]],
    ['NUL bytes before a record', '{"n":1}\n{"n":2}\n\0\0\0{"n":3}\n', [a, b, 'syntax', c]],
    ['an end inside a record', '{"n":1}\n{"n":2}\n{"n"', [a, b, 'tail: truncated']],
    ['an end inside the second record', '{"n":1}\n{"n"', [a, 'tail: truncated']],
    ['a whole but broken last record', '{"n":1}\n{"n" 2}', [a, 'tail: syntax']],
    ['bytes that are not UTF-8', Buffer.from('{"n":1}\n{"n":"\xff"}\n', 'latin1'), [a, { n: '\ufffd' }, 'encoding']],
    ['indented records', '{\n  "n": 1\n}\n{\n  "n": 2\n}\n', [a, b]],
    ['an indented record that lost its end', '{\n  "n": 1\n}\n{\n  "n": [\n{\n  "n": 3\n}\n', [a, 'syntax', c]],
    ['events', ': hello\r\nevent: x\r\ndata: {"n":1}\r\n\r\ndata:{"n":2}\r\n\r\ndata: [DONE]', [a, b, '[DONE]']],
    ['an event over two lines', 'data: {"n":\ndata: 1}\n\ndata: {"n":2}\n', [a, b]],
    ['a broken event among events with no blank lines', 'data: {"n":1}\ndata: {"n\ndata: {"n":3}\n', [a, 'syntax', c]],
  ])('%s', (_, text, expected) => {
    expect(frame(text)).toEqual(expected);
  });
});

describe('a damaged document', () => {
  const healthy = sampleText('healthy-run.json');
  const lines = healthy.split('\n');
  const line = lines.findIndex((text) => text.includes('" rounding:"'));

  test.each<[string, string[]]>([
    ['a lost quote', lines.with(line, '        ext": " rounding:",')],
    ['a lost opening brace', lines.toSpliced(line - 3, 1)],
    ['a lost closing brace', lines.toSpliced(line + 2, 1)],
  ])('with %s keeps the other records and has one finding, at the damage', (_, damaged) => {
    const { summary, findings, events } = read(damaged.join('\n'));
    expect(findings.map(({ rule }) => rule)).toEqual(['invalid-json']);
    expect(Math.abs((findings[0]?.location.line ?? 0) - line)).toBeLessThan(6);
    expect(summary).toMatchObject({ damaged: true, rounds: 5, toolCalls: 8 });
    expect(events.at(-1)?.text).toContain('All 19 tests pass');
  });

  test('that is cut off anywhere after its first message has one finding', () => {
    for (const text of [healthy, JSON.stringify(JSON.parse(healthy))]) {
      for (let end = text.indexOf('"assistant"'); end < text.length - 2; end += 97) {
        const { problems, events } = read(text.slice(0, end));
        expect(problems, `cut at ${end}`).toEqual(['truncated-file']);
        expect(events[0]?.text).toContain('loses a cent');
      }
    }
  });
});

test.each([
  ['', 'it is empty'],
  ['Dear diary', 'neither JSON nor an event stream'],
  ['{"name": "left-pad"}', 'none of the known formats'],
  ['{\n"name" "left-pad"}', 'broken at line 2, where a colon is expected'],
])('%j is refused with its cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
