import { expect, test } from 'vitest';
import { inert, oneLine } from '../../src/core/display/text';
import { formatCost, formatCount, formatDuration } from '../../src/core/display/units';

test.each([
  [null, 'not recorded'],
  [0, '<1 ms'],
  [5.895, '5.9 ms'],
  [134, '134 ms'],
  [999.7, '1 s'],
  [1352.192, '1.35 s'],
  [11_131, '11.1 s'],
  [59_990, '1 min'],
  [69_165, '1 min 9 s'],
  [7_500_000, '2 h 5 min'],
])('%s ms reads %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test('costs and counts', () => {
  expect([null, 0, 0.00251, 0.02201592, 12.345, 12_345.678].map(formatCost)).toEqual([
    'not recorded',
    '$0.00',
    '$0.0025',
    '$0.022',
    '$12.35',
    '$12,345.68',
  ]);
  expect([null, 999, 1_234_567].map(formatCount)).toEqual(['not recorded', '999', '1,234,567']);
});

test('controls are dropped or spelled out', () => {
  expect(inert('\x1b[31mred\x1b[0m\x1b]0;title\x07 \u202eevil\x07\r\n')).toBe('red <U+202E>evil<U+0007>\n');
  expect(oneLine('  a\n\tb 😀😀', 6)).toBe('a b …');
});
