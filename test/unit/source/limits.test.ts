import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/source/limits';
import { cli } from '../../support/cli';
import { exercise } from '../../support/fuzz';
import { read, readPath, sampleText, scratchFile, underlined } from '../../support/traces';

const log = sampleText('formats/claude-code.jsonl');
const request = sampleText('formats/anthropic.request.json');

/** The middle is a hole in the file, which costs no disk where the file system allows. */
function withHugeMiddle(before: string | Buffer, bytes: number, after: string): string {
  const path = scratchFile(before);
  truncateSync(path, statSync(path).size + bytes);
  appendFileSync(path, after);
  return path;
}

// NTFS would write all of it.
test.skipIf(process.platform === 'win32')('a file past the size limit is refused', () => {
  expect(() => readPath(withHugeMiddle(log, LIMITS.fileBytes, ''))).toThrow('larger than the limit of 16 GiB');
});

test('a UTF-16 file that is too large to convert is refused', () => {
  const path = withHugeMiddle(Buffer.from(log, 'utf16le'), LIMITS.convertedBytes, '');
  expect(() => readPath(path)).toThrow('This UTF-16 file is larger than the limit of 1 GiB');
});

test('a gzip bomb is refused', () => {
  const member = gzipSync(Buffer.alloc(2 ** 24, '\n'));
  const bomb = Buffer.concat([gzipSync(log), ...Array<Buffer>(300).fill(member)]);
  expect(() => read(bomb)).toThrow('The unpacked content is larger than the limit of 1 GiB');
});

describe('a record past the size limit costs only itself', () => {
  const lineStart = (line: number): number => log.split('\n', line - 1).join('\n').length + Number(line > 1);
  const listEnd = request.lastIndexOf('\n  ]');

  test.each([
    ['as the first line', log, 0, '{"a":"', '"}\n', 1],
    ['in a log', log, lineStart(5), '{"a":"', '"}\n', 5],
    ['as a last line with no end', log, log.length, '{"a":"', '', log.split('\n').length],
    ['in a document', request, listEnd, ',\n{"a":"', '"}', request.slice(0, listEnd).split('\n').length + 1],
  ])('%s', (_, text, at, opening, closing, line) => {
    const path = withHugeMiddle(text.slice(0, at) + opening, LIMITS.recordBytes, closing + text.slice(at));
    const { findings, summary } = readPath(path);
    expect(findings).toMatchObject([
      { message: 'Not read: this record is larger than the limit of 256 MiB.', location: { line, column: 1 } },
    ]);
    expect(summary).toMatchObject({ damaged: true, toolCalls: read(text).summary.toolCalls });
  });
});

test.each([
  ['long', `"語${'a'.repeat(40 * 2 ** 20)}"`, /is larger than the limit of \d+ MiB/],
  ['dense', `[${'{},'.repeat(2 * 2 ** 20)}{}]`, /holds more values than fit in memory/],
])('a %s record that would fill a small heap costs only itself', (_, value, cause) => {
  const path = scratchFile(log.replace('\n', `\n{"a":${value}}\n`));
  const { status, stdout } = cli(['check', path], undefined, { NODE_OPTIONS: '--max-old-space-size=80' });
  expect(status).toBe(1);
  expect(stdout).toMatch(new RegExp(`:2:1.*Not read: this record ${cause.source}`));
});

describe('nesting', () => {
  const nested = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);
  const withDeepInput = (text: string, depth: number): string =>
    text.replace(/"input": ?\{/, `$&"deep":${nested(depth)},`);

  test.each([
    ['a log', log, 2 * LIMITS.depth],
    ['a document', request, 100_000],
    ['a record of megabytes', log, 5_000_000],
  ])('past the limit in %s costs only the deep value', async (_, healthy, depth) => {
    const text = withDeepInput(healthy, depth);
    const { findings, summary } = read(text);
    expect(findings.map((finding) => [finding.message, underlined(text, finding)])).toEqual([
      ['Not read: this value is nested past the limit of 1000 levels.', '['],
    ]);
    expect(summary).toEqual({ ...read(healthy).summary, damaged: true });
    if (depth < 1e6) expect(await exercise({ name: 'deep', bytes: Buffer.from(text) })).toBe(summary.format);
  });

  test('is counted exactly, and not inside strings', () => {
    const problemsWith = (value: string): string[] => read(`${log}{"type":"x","a":${value}}\n`).problems;
    expect(problemsWith(nested(LIMITS.depth - 1))).toEqual([]);
    expect(problemsWith(nested(LIMITS.depth))).toEqual(['invalid-json']);
    expect(problemsWith(`"\\"${nested(5000)}",`)).toEqual([]);
  });

  test('is named as the cause where nothing else is in the file', () => {
    for (const text of [`{"a":${nested(5000)}}`, nested(1_000_000)]) {
      expect(() => read(text)).toThrow('nested past the limit of 1000 levels');
    }
  });
});

test('figures that would overflow a sum count as not recorded', () => {
  const { summary } = read(log.replace(/("output_tokens": ?)\d+/g, '$11e308'));
  expect(summary.usage).toEqual({ ...read(log).summary.usage, outputTokens: null });
});
