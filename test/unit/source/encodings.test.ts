import zlib, { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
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

  test('count as one column each, as in an editor', () => {
    const text = '{"messages":[{"role":"user","content":"\xa9 \xf1 \xf1"},{"role":"user","content":"\\ud83d"}]}';
    const { findings } = read(Buffer.from(text, 'latin1'));
    expect(findings.at(-1)).toMatchObject({
      rule: 'lone-surrogate',
      location: { column: text.indexOf('\\ud83d') + 1 },
    });
  });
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
  /** A frame of one raw block, which needs no compressor. */
  function frame(text: string): Buffer {
    const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
    header.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 6, 3);
    return Buffer.concat([header, Buffer.from(text)]);
  }
  const frames = Buffer.concat(log.split(/(?<=\n)/).map(frame));
  const { zstdCompressSync } = zlib as { zstdCompressSync?: (text: string) => Buffer };

  test.runIf(!zstdCompressSync)('is refused with the way out where Node lacks it', () => {
    expect(() => read(frames)).toThrow('unpack it with "zstd -d"');
  });

  test.runIf(zstdCompressSync)('is read in one frame or many, and a cut is reported', () => {
    const { events } = read(log);
    expect(read(zstdCompressSync?.(log) ?? '').events).toEqual(events);
    expect(read(frames)).toMatchObject({ events, problems: [] });
    expect(read(frames.subarray(0, -20)).problems).toEqual(['truncated-file']);
  });
});
