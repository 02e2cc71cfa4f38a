import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { glance } from '../../../src/core/session/recognise';
import { read, sampleText } from '../../support/traces';

const log = sampleText('formats/claude-code.jsonl');
const request = sampleText('formats/anthropic.request.json');

describe('bytes that are not UTF-8', () => {
  test.each([
    ['a log', log, '"content":"'],
    ['a document', request, '"content": "'],
    ['a member that no reader takes', request.replace('{', '{"extra": "x",'), '"extra": "'],
    ["a member's name", request.replace('{', '{"extra": "x",'), '"ex'],
    ['a stream', sampleText('formats/anthropic.sse'), '"model":"'],
  ])('in %s are reported at the first, and cost nothing else', (_, text, before) => {
    const at = text.indexOf(before) + before.length;
    const lines = text.slice(0, at).split('\n');
    const { findings, summary } = read(
      Buffer.concat([
        Buffer.from(text.slice(0, at)),
        Buffer.from('\xef\xf1\xa9', 'latin1'),
        Buffer.from(text.slice(at)),
      ]),
    );
    expect(findings).toMatchObject([
      {
        rule: 'invalid-json',
        message: expect.stringContaining('byte 0xEF is not UTF-8') as string,
        location: { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 },
      },
    ]);
    expect(summary.toolCalls).toBe(read(text).summary.toolCalls);
  });

  test('are told from a U+FFFD that the file really holds', () => {
    const text = '{"messages":[{"role":"user","content":"\xef\xbf\xbd \xa9"}]}';
    expect(read(Buffer.from(text.replace('\xa9', ''), 'latin1')).findings).toEqual([]);
    expect(read(Buffer.from(text, 'latin1')).findings).toMatchObject([
      { message: expect.stringContaining('byte 0xA9') as string, location: { column: text.indexOf('\xa9') - 1 } },
    ]);
  });

  test('count as one column each, as in an editor', () => {
    const text = '{"messages":[{"role":"user","content":"\xa9 \xf1 \xf1"},{"role":"user","content":"\\ud83d"}]}';
    const { findings } = read(Buffer.from(text, 'latin1'));
    expect(findings.at(-1)).toMatchObject({
      rule: 'lone-surrogate',
      location: { column: text.indexOf('\\ud83d') + 1 },
    });
  });
});

test('LF, CRLF and CR may be mixed in one log', () => {
  let line = 0;
  const mixed = `${log}{"a" 1}\n`.replace(/\n/g, () => ['\n', '\r', '\r\n'][line++ % 3] ?? '');
  expect(read(mixed).events).toEqual(read(`${log}{"a" 1}\n`).events);
  expect(read(mixed).findings).toMatchObject([{ location: { line, column: 6 } }]);
});

test('a bare NaN does not shift a fault after it', () => {
  const line = '{"a":NaN,"b":-Infinity,"c" 1}';
  expect(read(`${log}${line}\n`).findings).toMatchObject([{ location: { column: line.indexOf('1}') + 1 } }]);
});

test('times in epoch seconds give the same duration as in milliseconds', () => {
  const text = sampleText('formats/pi.jsonl');
  const inSeconds = text.replace(/(?<="timestamp":)\d{13}/g, (ms) => String(Number(ms) / 1000));
  expect(inSeconds).not.toBe(text);
  expect(read(inSeconds).summary.durationMs).toBeCloseTo(read(text).summary.durationMs ?? NaN, 1);
});

describe('gzip', () => {
  test.each([
    ['inside a record of a log', log, 200],
    ['inside a document', request, 100],
    ['in its checksum, after the last record', log, 4],
  ])('that is cut off %s says so, once, and gives up the rest', (_, text, lost) => {
    const { findings, summary } = read(gzipSync(text).subarray(0, -lost));
    expect(findings.map(({ rule, message }) => [rule, message])).toEqual([
      ['truncated-file', expect.stringContaining('The compressed file is cut off')],
    ]);
    expect(summary.damaged).toBe(true);
    expect(summary.toolCalls).toBeGreaterThan(0);
  });

  test('that is cut off before any record, or corrupt, is refused with the cause', () => {
    const packed = gzipSync(log);
    expect(() => read(packed.subarray(0, 30))).toThrow('The compressed file is cut off');
    expect(() => read(packed.fill(0, packed.length - 8))).toThrow('The compressed file is damaged');
  });
});

describe('zstd', () => {
  const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];

  /** The start of a frame with a window of 2 to the power of `windowLog` bytes. */
  const header = (windowLog = 17): Buffer => Buffer.from([...MAGIC, 0, (windowLog - 10) << 3]);

  function block(kind: 'raw' | 'run', size: number, isLast: boolean, content: string): Buffer {
    const start = Buffer.alloc(3);
    start.writeUIntLE((size << 3) | (kind === 'run' ? 2 : 0) | Number(isLast), 0, 3);
    return Buffer.concat([start, Buffer.from(content)]);
  }

  /** Raw blocks need no compressor. */
  const frame = (text: string, windowLog?: number): Buffer =>
    Buffer.concat([header(windowLog), block('raw', Buffer.byteLength(text), true, text)]);
  const frames = Buffer.concat(log.split(/(?<=\n)/).map((line) => frame(line)));

  test('is read as the zstd program writes it', () => {
    const packed =
      'KLUv/QRovQIAgkQPEZB9ZCR/0Jir54wrpIKY7l4he20/ppBxKbsf/1nYLgBo8Tp4aU6O/FJ3aW0e3LrHjtzJal0r5O8e+3fTdQgg8GLcAXEKo4tOjirGZdgmp/JCZmwPhCPrWQ==';
    const { events, problems } = read(Buffer.from(packed, 'base64'));
    const messages = [0, 1, 2, 3, 4, 5].map((index) => ({
      role: index % 2 ? 'assistant' : 'user',
      content: `Synthetic message ${index}`,
    }));
    expect({ events, problems }).toEqual({ events: read(JSON.stringify({ messages })).events, problems: [] });
  });

  test('is read in many frames, however small', () => {
    const blankLines = Array<Buffer>(20_000).fill(frame('\n', 10));
    expect(read(Buffer.concat([frames, ...blankLines]))).toMatchObject({ events: read(log).events, problems: [] });
  });

  test('that is cut off gives up the rest, and one that is corrupt is refused', () => {
    const { problems, summary } = read(frames.subarray(0, -20));
    expect(problems).toEqual(['truncated-file']);
    expect(summary.toolCalls).toBeGreaterThan(0);
    expect(() => read(Buffer.concat([frames, Buffer.from('this is no frame of zstd')]))).toThrow('is damaged');
  });

  test('is refused past the limits on its content and its window, though a glance needs only its opening', () => {
    const runs = Array<Buffer>(10_000).fill(block('run', 2 ** 17, false, '\n'));
    const bomb = Buffer.concat([frames, header(), ...runs]);
    expect(() => read(bomb)).toThrow('The unpacked content is larger than the limit of 1 GiB');
    expect(glance({ path: 'trace', bytes: bomb })?.format).toBe('claude-code');
    for (const windowLog of [28, 31]) {
      expect(() => read(frame(log, windowLog))).toThrow('window is larger than the limit of 128 MiB');
    }
  });
});
